(** * Normal forms: a term as a rational function of its atoms

    Lists are kept sorted, so that equal functions cancel. Soundness does not depend on that. *)

Require Import ZArith Reals QArith Lra Lia List.
From JaoVerify Require Import meaning numbers terms.
Import ListNotations.
Open Scope R_scope.

Definition monomial := list (term * Z).
Definition polynomial := list (monomial * Q).
Record form := Form { top : polynomial; bottom : list polynomial }.

Definition against_zero z := if (z <? 0)%Z then Lt else Gt.

(* Lexicographic in the exponents, an order that multiplication keeps. *)
Fixpoint mono_compare (m n : monomial) :=
  match m, n with
  | [], [] => Eq
  | (_, a) :: _, [] => against_zero a
  | [], (_, b) :: _ => against_zero (- b)
  | (x, a) :: m', (y, b) :: n' =>
      match compare x y with
      | Eq => (a ?= b)%Z then_by mono_compare m' n'
      | Lt => against_zero a
      | Gt => against_zero (- b)
      end
  end.

Fixpoint mono_mul (m : monomial) : monomial -> monomial :=
  match m with
  | [] => fun n => n
  | (x, a) :: m' => fix with_m n :=
      match n with
      | [] => m
      | (y, b) :: n' =>
          match compare x y with
          | Eq => if (a + b =? 0)%Z then mono_mul m' n' else (x, a + b)%Z :: mono_mul m' n'
          | Lt => (x, a) :: mono_mul m' n
          | Gt => (y, b) :: with_m n'
          end
      end
  end.

Definition mono_inverse : monomial -> monomial := map (fun '(x, a) => (x, - a)%Z).

Fixpoint poly_add (p : polynomial) : polynomial -> polynomial :=
  match p with
  | [] => fun q => q
  | (m, c) :: p' => fix with_p q :=
      match q with
      | [] => p
      | (n, d) :: q' =>
          match mono_compare m n with
          | Eq => let total := Qred (c + d) in
              if Qeq_bool total 0 then poly_add p' q' else (m, total) :: poly_add p' q'
          | Lt => (m, c) :: poly_add p' q
          | Gt => (n, d) :: with_p q'
          end
      end
  end.

Definition poly_scale m c : polynomial -> polynomial :=
  map (fun '(n, d) => (mono_mul m n, Qred (c * d))).

Fixpoint poly_mul (p q : polynomial) :=
  match p with [] => [] | (m, c) :: p' => poly_add (poly_scale m c q) (poly_mul p' q) end.

Definition poly_same p q :=
  match poly_add p (poly_scale [] (-1) q) with [] => true | _ => false end.

Definition expand : polynomial -> list polynomial -> polynomial := fold_right poly_mul.

Fixpoint without p (factors : list polynomial) :=
  match factors with
  | [] => None
  | q :: rest => if poly_same p q then Some rest else try_ r <- without p rest;; Some (q :: r)
  end.

Fixpoint cancel (left right : list polynomial) :=
  match left with
  | [] => ([], right)
  | p :: rest =>
      match without p right with
      | Some fewer => cancel rest fewer
      | None => let (l, r) := cancel rest right in (p :: l, r)
      end
  end.

Definition constant q := Form (if Qeq_bool q 0 then [] else [([], Qred q)]) [].
Definition atom t := Form [([(t, 1%Z)], 1%Q)] [].
Definition tidy f := match top f with [] => Form [] [] | _ => f end.
Definition form_neg f := Form (poly_scale [] (-1) (top f)) (bottom f).
Definition form_mul f g := tidy (Form (poly_mul (top f) (top g)) (bottom f ++ bottom g)).
Definition form_add f g :=
  let (l, r) := cancel (bottom f) (bottom g) in
  Form (poly_add (expand (top f) r) (expand (top g) l)) (bottom f ++ r).
Definition form_same f g := match top (form_add f (form_neg g)) with [] => true | _ => false end.

Definition form_inverse f :=
  match top f with
  | [] => f
  | [(m, c)] => Form (expand [(mono_inverse m, / c)%Q] (bottom f)) []
  | (_, c) :: _ =>
      let c := if Qeq_bool c 0 then 1%Q else c in
      Form (expand [([], / c)%Q] (bottom f)) [poly_scale [] (/ c) (top f)]
  end.

Definition form_pow f := pow_pos form_mul f.

Definition as_constant f :=
  match f with Form [] [] => Some 0%Q | Form [([], c)] [] => Some c | _ => None end.

(* The atoms met so far, with the forms of their arguments. The first of its kind stands for all.
   A power whose exponent is past [largest] is an atom too. [same] compares bodies and branches. *)
Record atoms :=
  Atoms { largest : Z; same : term -> term -> bool; seen : list (term * form * form) }.

Definition expanded known exponent :=
  try_ z <- fixed_integer exponent;; if (Z.abs z <=? largest known)%Z then Some z else None.

Lemma expanded_fixed known t z : expanded known t = Some z -> fixed_integer t = Some z.
Proof. unfold expanded; intro; now branches. Qed.

Definition head t :=
  match t with
  | Un op _ => Un op zero
  | Bin op _ _ => Bin op zero zero
  | Quad op _ _ _ _ => Quad op zero zero zero zero
  | Big op _ _ _ _ => Big op 0 zero zero zero
  | _ => t
  end.

Definition same_inside known s t :=
  match s, t with
  | Quad _ _ _ c d, Quad _ _ _ c' d' => if same known c c' then same known d d' else false
  | Big _ _ _ _ c, Big _ _ _ _ c' => same known c c'
  | _, _ => true
  end.

Definition known_atom (known : atoms) t f g :=
  let own := head t in
  find (fun '(s, f', g') =>
    if alike (head s) own then if form_same f f' then if form_same g g'
    then same_inside known s t else false else false else false)
    (seen known).

Definition atom_among known t f g :=
  match known_atom known t f g with Some (s, _, _) => atom s | None => atom t end.

(* With [flip], the form of the reciprocal, whose denominator stays a product. *)
Fixpoint normal (known : atoms) (flip : bool) t : form :=
  let finish f := if flip then form_inverse f else f in
  let direct := normal known false in
  match t with
  | Num q => finish (constant q)
  | Pi | Var _ => finish (atom t)
  | Un Neg a => finish (form_neg (direct a))
  | Un _ a => finish (atom_among known t (direct a) (constant 0))
  | Quad _ a b _ _ | Big _ _ a b _ => finish (atom_among known t (direct a) (direct b))
  | Bin Add a b => finish (tidy (form_add (direct a) (direct b)))
  | Bin Run a b => finish (form_add (direct a) (direct b))
  | Bin Mul a b => form_mul (normal known flip a) (normal known flip b)
  | Bin Div a b => finish (form_mul (direct a) (normal known true b))
  | Bin op a b =>
      match match op with Pow => expanded known b | _ => None end with
      | Some Z0 => finish (constant 1)
      | Some (Zpos n) => form_pow (normal known flip a) n
      | Some (Zneg n) => finish (form_pow (normal known true a) n)
      | None => finish (atom_among known t (direct a) (direct b))
      end
  end.

Definition argument1 t :=
  match t with Un _ a | Bin _ a _ | Quad _ a _ _ _ | Big _ _ a _ _ => a | _ => zero end.
Definition argument2 t :=
  match t with Bin _ _ b | Quad _ _ b _ _ | Big _ _ _ b _ => b | _ => zero end.

Definition is_atom known t :=
  match t with
  | Un Neg _ | Bin (Add | Run | Mul | Div) _ _ => false
  | Bin Pow _ b => if expanded known b then false else true
  | _ => true
  end.

Definition note t known : atoms :=
  if is_atom known t then
    let f := normal known false (argument1 t) in
    let g := normal known false (argument2 t) in
    if known_atom known t f g then known
    else Atoms (largest known) (same known) (seen known ++ [(t, f, g)])
  else known.

Fixpoint learn t known : atoms :=
  match t with
  | Un _ a => note t (learn a known)
  | Bin _ a b | Quad _ a b _ _ | Big _ _ a b _ => note t (learn b (learn a known))
  | _ => known
  end.

(* Compares with atoms of its own, which mean something only where both terms are defined. *)
Fixpoint same_within (depth : nat) limit a b : bool :=
  alike (anonymous a) (anonymous b) or_else
  match depth with
  | O => false
  | S depth =>
      let known := learn (minus a b) (Atoms limit (same_within depth limit) []) in
      match top (normal known false (minus a b)) with [] => true | _ => false end
  end.

Definition same_ok {M : model} (test : term -> term -> bool) :=
  forall e a b, defined e a -> defined e b -> test a b = true -> value e a = value e b.

Section Forms.
Context {M : model} (e : nat -> R).

Inductive mono_is : monomial -> R -> Prop :=
  | mono_nil v : v = 1 -> mono_is [] v
  | mono_cons x a m u v : mono_is m u -> ((a < 0)%Z -> value e x <> 0) ->
      v = powerRZ (value e x) a * u -> mono_is ((x, a) :: m) v.
Inductive poly_is : polynomial -> R -> Prop :=
  | poly_nil v : v = 0 -> poly_is [] v
  | poly_cons m c p u w v : mono_is m u -> poly_is p w -> v = Q2R c * u + w ->
      poly_is ((m, c) :: p) v.
Inductive product_is : list polynomial -> R -> Prop :=
  | product_nil v : v = 1 -> product_is [] v
  | product_cons p l u w v : poly_is p u -> product_is l w -> u <> 0 -> v = u * w ->
      product_is (p :: l) v.
Definition form_is f v := exists d, product_is (bottom f) d /\ poly_is (top f) (v * d).

Hint Constructors mono_is poly_is product_is : core.

Lemma mono_eq m u v : mono_is m u -> v = u -> mono_is m v.
Proof. now intros ? ->. Qed.
Lemma poly_eq p u v : poly_is p u -> v = u -> poly_is p v.
Proof. now intros ? ->. Qed.
Lemma product_eq l u v : product_is l u -> v = u -> product_is l v.
Proof. now intros ? ->. Qed.
Lemma form_eq f u v : form_is f u -> v = u -> form_is f v.
Proof. now intros ? ->. Qed.

Lemma mono_compare_ok m u :
  mono_is m u -> forall n v, mono_is n v -> mono_compare m n = Eq -> u = v.
Proof.
  induction 1; destruct 1; simpl; unfold against_zero; intro E; branches; try congruence.
  apply compare_eq in Heqc; apply Z.compare_eq in Heqc0; subst; f_equal; eauto.
Qed.

Lemma powerRZ_sum x a b : ((a < 0)%Z -> x <> 0) -> ((b < 0)%Z -> x <> 0) ->
  powerRZ x (a + b) = powerRZ x a * powerRZ x b.
Proof.
  intros; destruct (Z_lt_le_dec a 0), (Z_lt_le_dec b 0); auto using powerRZ_add.
  rewrite <- (Z2Nat.id a), <- (Z2Nat.id b), <- Nat2Z.inj_add, <- !pow_powerRZ; auto using pow_add.
Qed.

Lemma mono_mul_ok m u : mono_is m u -> forall n v, mono_is n v -> mono_is (mono_mul m n) (u * v).
Proof.
  induction 1 as [|x a m u v Hm IH X]; [intros; eapply mono_eq; eauto; subst; ring|].
  induction 1 as [|y b n w z Hn IHn Y]; subst; simpl; [econstructor; eauto; ring|].
  destruct compare eqn:E; [apply compare_eq in E; subst y | econstructor; eauto; ring ..].
  pose proof (powerRZ_sum _ _ _ X Y) as P; destruct (Z.eqb_spec (a + b) 0) as [Z|].
  - rewrite Z in P; simpl in P; eapply mono_eq; eauto; rewrite <- (Rmult_1_l (u * w)), P; ring.
  - econstructor; eauto; [|rewrite P; ring]; intro; destruct (Z_lt_le_dec a 0); auto; apply Y; lia.
Qed.

Lemma mono_inverse_ok m u : mono_is m u -> u <> 0 -> mono_is (mono_inverse m) (/ u).
Proof.
  induction 1; subst; simpl; [constructor; field|]; intros [P ?]%Rmult_neq_0_reg.
  econstructor; eauto; [|now rewrite powerRZ_neg', Rinv_mult].
  intros L Z; apply P; rewrite Z; destruct a; try lia; apply pow_i; lia.
Qed.

Lemma poly_add_ok p u : poly_is p u -> forall q v, poly_is q v -> poly_is (poly_add p q) (u + v).
Proof.
  induction 1 as [|m c p u w v Hm Hp IH]; [intros; eapply poly_eq; eauto; lra|].
  induction 1 as [|n d q u' w' v' Hn Hq IHq]; subst; cbn [poly_add]; [econstructor; eauto; ring|].
  destruct mono_compare eqn:E; [| econstructor; eauto; ring ..].
  rewrite (mono_compare_ok _ _ Hm _ _ Hn E); destruct (Qeq_real (Qred (c + d)) 0).
  - to_real; eapply poly_eq; eauto; nra.
  - eapply poly_cons with (u := u); eauto.
    rewrite (mono_compare_ok _ _ Hm _ _ Hn E); to_real; ring.
Qed.

Lemma poly_scale_ok m c u p v :
  mono_is m u -> poly_is p v -> poly_is (poly_scale m c p) (Q2R c * u * v).
Proof.
  intro; induction 1; subst; econstructor; eauto using mono_mul_ok; to_real; ring.
Qed.

Lemma poly_times_ok c p v : poly_is p v -> poly_is (poly_scale [] c p) (Q2R c * v).
Proof. intro; eapply poly_eq; [apply poly_scale_ok; eauto | ring]. Qed.

Lemma poly_mul_ok p u q v : poly_is p u -> poly_is q v -> poly_is (poly_mul p q) (u * v).
Proof.
  intros P Q; induction P; subst; simpl; [constructor; ring|].
  eapply poly_eq; [apply poly_add_ok; eauto using poly_scale_ok | ring].
Qed.

Lemma poly_same_ok p u q v : poly_is p u -> poly_is q v -> poly_same p q = true -> u = v.
Proof.
  intros P Q; pose proof (poly_add_ok _ _ P _ _ (poly_times_ok (-1) _ _ Q)) as Z.
  unfold poly_same; destruct poly_add; inversion Z; [to_real; lra | easy].
Qed.

Lemma product_nonzero l v : product_is l v -> v <> 0.
Proof. induction 1; subst; auto with real. Qed.

Lemma product_app l u k v : product_is l u -> product_is k v -> product_is (l ++ k) (u * v).
Proof. intros L K; induction L; subst; [eapply product_eq | econstructor]; eauto; ring. Qed.

Lemma expand_ok p u l v : poly_is p u -> product_is l v -> poly_is (expand p l) (u * v).
Proof.
  intro; induction 1; subst; simpl; (eapply poly_eq; [eauto using poly_mul_ok | ring]).
Qed.

Lemma without_ok p u l v : poly_is p u -> product_is l v ->
  forall k, without p l = Some k -> exists w, product_is k w /\ v = u * w.
Proof.
  intros P; induction 1 as [|q l a b v Q L IH]; simpl; intros k E; branches.
  - exists b; now rewrite (poly_same_ok _ _ _ _ P Q).
  - destruct (IH _ eq_refl) as (w & ? & ->); exists (a * w); split; [eauto | ring].
Qed.

Lemma cancel_ok l u : product_is l u -> forall k v, product_is k v -> exists a b,
  product_is (fst (cancel l k)) a /\ product_is (snd (cancel l k)) b /\ u * b = v * a.
Proof.
  induction 1 as [u|p l x y u P L IH]; intros k v K; subst; simpl.
  - exists 1, v; conjuncts; auto; ring.
  - destruct without eqn:E.
    + destruct (without_ok _ _ _ _ P K _ E) as (w & W & ->), (IH _ _ W) as (a & b & ? & ? & ?).
      exists a, b; conjuncts; auto; rewrite !Rmult_assoc; congruence.
    + destruct (IH _ _ K) as (a & b & ? & ? & Q), cancel; exists (x * a), b; simpl.
      conjuncts; eauto; rewrite Rmult_assoc, Q; ring.
Qed.

Lemma constant_ok q : form_is (constant q) (Q2R q).
Proof.
  exists 1; unfold constant; split; [now constructor|].
  destruct (Qeq_real q 0); econstructor; eauto; to_real; lra.
Qed.

Lemma atom_ok t : form_is (atom t) (value e t).
Proof.
  exists 1; split; [now constructor|].
  econstructor; [econstructor; eauto; lia | auto | to_real; simpl; ring].
Qed.

Lemma top_empty f v : form_is f v -> top f = [] -> v = 0.
Proof.
  intros (d & D%product_nonzero & P) E; rewrite E in P; inversion P as [? Z|].
  now apply Rmult_integral in Z as [|].
Qed.

Lemma tidy_ok f v : form_is f v -> form_is (tidy f) v.
Proof.
  intro F; unfold tidy; destruct top eqn:E; auto.
  rewrite (top_empty _ _ F E); exists 1; split; constructor; ring.
Qed.

Lemma form_neg_ok f v : form_is f v -> form_is (form_neg f) (- v).
Proof.
  intros (d & ? & ?); exists d; split; auto.
  eapply poly_eq; [apply poly_times_ok; eauto | to_real; ring].
Qed.

Lemma form_mul_ok f u g v : form_is f u -> form_is g v -> form_is (form_mul f g) (u * v).
Proof.
  intros (c & ? & ?) (d & ? & ?); apply tidy_ok; exists (c * d); split; [now apply product_app|].
  eapply poly_eq; [apply poly_mul_ok; eauto | ring].
Qed.

Lemma form_add_ok f u g v : form_is f u -> form_is g v -> form_is (form_add f g) (u + v).
Proof.
  intros (c & C & ?) (d & D & ?); unfold form_add.
  destruct (cancel_ok _ _ C _ _ D) as (a & b & ? & ? & E), cancel.
  exists (c * b); split; [now apply product_app|].
  eapply poly_eq; [apply poly_add_ok; apply expand_ok; eauto | rewrite !Rmult_assoc, <- E; ring].
Qed.

Lemma form_same_ok f u g v : form_is f u -> form_is g v -> form_same f g = true -> u = v.
Proof.
  unfold form_same; intros; branches; apply Rminus_diag_uniq.
  eapply top_empty; [|eassumption]; apply form_add_ok; auto using form_neg_ok.
Qed.

Lemma form_inverse_ok f v : form_is f v -> v <> 0 -> form_is (form_inverse f) (/ v).
Proof.
  intros F V; unfold form_inverse; pose proof (top_empty _ _ F); destruct F as (d & D & P).
  pose proof (product_nonzero _ _ D); assert (N : v * d <> 0) by auto with real.
  destruct (top f) as [|[m c] [|]]; [tauto | |].
  - inversion P as [|? ? ? u w ? U W E]; inversion W; subst; rewrite Rplus_0_r in E.
    rewrite E in N; apply Rmult_neq_0_reg in N as []; exists 1; split; [now constructor|].
    eapply poly_eq; [apply expand_ok; eauto using mono_inverse_ok|].
    to_real; rewrite <- Rinv_mult, <- E; now field.
  - set (k := if Qeq_bool c 0 then _ else _).
    assert (Q2R k <> 0) by (unfold k; destruct (Qeq_real c 0); to_real; lra).
    exists (Q2R (/ k) * (v * d)); split.
    + eapply product_cons; [apply poly_times_ok, P | auto | | ring]; to_real.
      apply Rmult_integral_contrapositive_currified; auto with real.
    + eapply poly_eq; [apply expand_ok; eauto | to_real; now field].
Qed.

Lemma form_pow_ok f v n : form_is f v -> form_is (form_pow f n) (v ^ Pos.to_nat n).
Proof.
  intro; unfold form_pow; induction n; cbn [pow_pos]; (eapply form_eq; [eauto using form_mul_ok|]);
    rewrite <- ?pow_add; [rewrite tech_pow_Rmult | | simpl; ring]; f_equal; lia.
Qed.

Lemma as_constant_ok f v q : form_is f v -> as_constant f = Some q -> v = Q2R q.
Proof.
  unfold as_constant; intros (d & D & P) ?; branches; simpl in *; inversion D;
    inversion P as [|? ? ? ? ? ? U W]; try inversion U; try inversion W; subst; to_real; lra.
Qed.

Definition atoms_ok known := same_ok (same known) /\ Forall (fun '(t, f, g) => defined e t /\
  form_is f (value e (argument1 t)) /\ form_is g (value e (argument2 t))) (seen known).

Lemma same_head known s t : same_ok (same known) -> defined e s -> defined e t ->
  head s = head t -> same_inside known s t = true ->
  value e (argument1 s) = value e (argument1 t) -> value e (argument2 s) = value e (argument2 t) ->
  value e s = value e t.
Proof.
  intro Same; destruct s, t; try discriminate; simpl; intros D E [=] I A B; subst;
    rewrite ?A, ?B in *; auto; unpack.
  - destruct (same known s3 t3) eqn:?; [|easy].
    destruct op0; simpl in *; [destruct either | f_equal]; apply Same; auto.
  - apply apply_big_equal; auto.
Qed.

Lemma atom_among_ok known t f g : atoms_ok known -> defined e t ->
  form_is f (value e (argument1 t)) -> form_is g (value e (argument2 t)) ->
  form_is (atom_among known t f g) (value e t).
Proof.
  intros [? K] D F G; unfold atom_among, known_atom; destruct find as [[[s f'] g']|] eqn:E;
    [|apply atom_ok].
  apply find_some in E as [I E]; eapply Forall_forall in I; [|exact K]; simpl in I; branches.
  rewrite <- (same_head known s t); auto using atom_ok, alike_eq; symmetry;
    eauto using form_same_ok.
Qed.

Lemma zero_ok : form_is (constant 0) (value e zero).
Proof. eapply form_eq; [apply constant_ok | apply literal_real]. Qed.

Lemma normal_flip_ok known t : atoms_ok known -> defined e t ->
  form_is (normal known false t) (value e t) /\
  (value e t <> 0 -> form_is (normal known true t) (/ value e t)).
Proof.
  intro K; assert (B : forall f v, form_is f v ->
    form_is f v /\ (v <> 0 -> form_is (form_inverse f) (/ v))) by auto using form_inverse_ok.
  induction t as [| | |op a IH|op a IHa b IHb|op a IHa b IHb|op i a IHa b IHb];
    intro Whole; pose proof Whole as D; cbn [defined] in D; unpack.
  - apply B; simpl; to_real; apply constant_ok.
  - apply B, atom_ok.
  - apply B, atom_ok.
  - destruct IH; auto; destruct op; apply B; [now apply form_neg_ok|..];
      apply atom_among_ok; auto using zero_ok.
  - destruct IHa as [A A'], IHb as [C C']; auto.
    destruct op; try (now apply B, atom_among_ok); cbn [normal].
    + now apply B, tidy_ok, form_add_ok.
    + now apply B, form_add_ok.
    + simpl; rewrite Rinv_mult; split; [|intros []%Rmult_neq_0_reg]; auto using form_mul_ok.
    + apply B, form_mul_ok; auto.
    + destruct expanded as [z|] eqn:E; [apply expanded_fixed in E | now apply B, atom_among_ok].
      cbn [value apply2 domain2] in *; rewrite (fixed_integer_ok e _ _ E), power_IZR in *.
      destruct z; cbn [powerRZ]; rewrite <- ?pow_inv.
      * apply B; rewrite <- Q2R_Z; apply constant_ok.
      * split; [|intro N]; apply form_pow_ok; auto; apply A'; contradict N; rewrite N; apply pow_i;
          lia.
      * rewrite (pow_inv (/ _)); eapply B, form_pow_ok, A', power_defined_negative; eauto; lia.
  - apply B, atom_among_ok; [| | apply IHa | apply IHb]; auto.
  - apply B, atom_among_ok; [| | apply IHa | apply IHb]; auto.
Qed.

Lemma normal_ok known t :
  atoms_ok known -> defined e t -> form_is (normal known false t) (value e t).
Proof. apply normal_flip_ok. Qed.

Lemma learn_ok t : forall known, atoms_ok known -> defined e t -> atoms_ok (learn t known).
Proof.
  assert (N : forall t known, atoms_ok known -> defined e t -> atoms_ok (note t known)).
  { intros s known K D; unfold note; destruct is_atom; auto; destruct known_atom; auto.
    split; [apply K|]; apply Forall_app; split; [apply K|]; constructor; auto.
    conjuncts; auto; apply normal_ok; auto; destruct s; simpl in *; tauto. }
  induction t; cbn [learn]; intros known K D; auto; apply N; auto; simpl in D; unpack; auto.
Qed.
End Forms.

Lemma same_within_ok {M : model} depth limit : same_ok (same_within depth limit).
Proof.
  induction depth; intros e a b A B; cbn [same_within];
    (destruct alike eqn:E; [intros _; now apply same_but_names|]); [easy|].
  destruct top eqn:T; [intros _ | easy]; apply Rminus_diag_uniq.
  refine (top_empty e _ (value e (minus a b)) _ T); apply normal_ok; [apply learn_ok|];
    split; simpl; auto.
Qed.
