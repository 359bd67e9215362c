(** * What is known at one place in a proof, and what is evident from it *)

Require Import Arith ZArith Reals QArith Lra Lia Bool String List.
From JaoVerify Require Import meaning numbers ranges terms general algebra signs.
Import ListNotations.
Open Scope R_scope.

Record scope := Scope {
  facts : list (string * relation);
  known : atoms;
  gaps : list (form * signs) }.

Definition assume label r sc :=
  let more := learn (gap r) (known sc) in
  Scope ((label, r) :: facts sc) more
    ((normal more false (gap r), allowed (order_of r)) :: gaps sc).

Definition lookup {A} (label : string) (table : list (string * A)) :=
  option_map snd (find (fun entry => String.eqb (fst entry) label) table).
Definition fact sc label := lookup label (facts sc).
Definition unused x sc := forallb (fun entry => negb (mentions x (snd entry))) (facts sc).
Definition form_of sc t := normal (learn t (known sc)) false t.

Definition identical sc a b := match top (form_of sc (minus a b)) with [] => true | _ => false end.

Definition is_unit (entry : monomial * Q) := match fst entry with [] => true | _ => false end.
Definition leading f := hd_error (filter (fun entry => negb (is_unit entry)) (top f) ++ top f).
Definition offset f :=
  match bottom f, find is_unit (top f) with [], Some (_, c) => c | _, _ => 0%Q end.

(* The only k and c for which f can be k*g + c. *)
Definition multiple f g : option (Q * Q) :=
  try_ a <- leading f;; try_ b <- leading g;;
  match mono_compare (fst a) (fst b), (length (bottom f) ?= length (bottom g))%nat with
  | Eq, Eq => let k := Qred (snd a / snd b) in Some (k, offset f - k * offset g)%Q
  | _, _ => None
  end.

Fixpoint matched f (table : list (form * signs)) :=
  match table with
  | [] => any
  | (g, s) :: rest =>
      match multiple f g with
      | Some (k, c) =>
          if form_same f (form_add (form_mul (constant k) g) (constant c))
          then meet (plus (times (sign_of k) s) (sign_of c)) (matched f rest) else matched f rest
      | None => matched f rest
      end
  end.

Section Infer.
Variables (atoms_met : atoms) (table : list (form * signs)).

Definition narrow f (parts : unit -> signs) :=
  match as_constant f with
  | Some q => sign_of q
  | None => let s := matched f table in if settled s then s else meet s (parts tt)
  end.

Fixpoint infer t : signs :=
  let logarithm a := narrow (tidy (form_add (normal atoms_met false a) (constant (-1))))
    (fun _ => plus (infer a) (sign_of (-1))) in
  let parts (_ : unit) :=
    match t with
    | Bin (Add | Run) a b => plus (infer a) (infer b)
    | Un Neg a => opposite (infer a)
    | Bin Mul a b => times (infer a) (infer b)
    | Bin Div a b => times (infer a) (meet (infer b) (allowed Unequal))
    | Bin Pow a b =>
        let base := infer a in
        match fixed_integer b with
        | Some z => raised base z
        | None =>
            if subset base (allowed AtLeast)
            then if subset (infer b) (allowed Greater) then base else or_positive base else any
        end
    | Un Sqrt a => meet (infer a) (allowed AtLeast)
    | Un Abs a => magnitude (infer a)
    | Un (Log | Log2) a => logarithm a
    | Un Exp _ | Pi => allowed Greater
    | _ => any
    end in
  if match t with Bin Run _ _ => true | _ => false end then parts tt
  else narrow (normal atoms_met false t) parts.
End Infer.

Definition signs_in sc t := infer (learn t (known sc)) (gaps sc) t.
Definition evident sc r := subset (signs_in sc (gap r)) (allowed (order_of r)).

Definition states r (entry : string * relation) :=
  match snd entry with
  | Rel a Equal b => alike a (lhs r) && alike b (rhs r)
  | _ => false
  end.

Fixpoint whole sc t : bool :=
  existsb (states (is_whole t)) (facts sc) or_else
  match t with
  | Num q => if as_integer q then true else false
  | Un (Floor | Ceil) _ | Bin (Symbol true _) _ _ => true
  | Un (Neg | Abs) a => whole sc a
  | Bin (Add | Run | Mul | Min | Max) a b => whole sc a && whole sc b
  | Bin Pow a b => match fixed_integer b with Some z => (0 <=? z)%Z && whole sc a | None =>
    false end
  | _ => false
  end.

(* What follows from the mere fact that a term is defined. *)
Definition own_needs t : list relation :=
  match t with
  | Un op a =>
      match op with Sqrt => [Rel a AtLeast zero] | Log | Log2 => [Rel a Greater zero] | _ => [] end
  | Bin op a b =>
      match op with
      | Div => [Rel b Unequal zero]
      | Kl => [Rel a AtLeast zero; Rel a AtMost one; Rel b AtLeast zero; Rel b AtMost one]
      | Pow =>
          match fixed b with
          | Some q =>
              match as_integer q with
              | None => [Rel a (if Qle_bool 0 q then AtLeast else Greater) zero]
              | Some (Zneg _) => [Rel a Unequal zero]
              | _ => []
              end
          | None => []
          end
      | _ => []
      end
  | Big (Maximum | Minimum) _ a b _ =>
      Rel a AtMost b :: if alike a zero then [above_zero (successor b)] else []
  | Big Series i a b c => [above_zero (Big Converges i a b c)]
  | _ => []
  end.
Definition needs t := flat_map own_needs (parts t).

Definition in_a_fact sc t :=
  let own := anonymous t in
  existsb (fun '(_, r) =>
    existsb (fun part => alike (anonymous part) own) (parts (lhs r) ++ parts (rhs r))) (facts sc).

Fixpoint beyond t : nat :=
  match t with
  | Var x => S x
  | Un _ a => beyond a
  | Bin _ a b => Nat.max (beyond a) (beyond b)
  | Quad _ a b c d => list_max [beyond a; beyond b; beyond c; beyond d]
  | Big _ _ a b c => list_max [beyond a; beyond b; beyond c]
  | _ => O
  end.

Definition assume_all := fold_right (assume "#").

Definition sorted (w : bool) x := if w then [is_whole (Var x)] else [].

(* For a binder at the index x: whether x is an integer, its range, and what has to be defined. *)
Definition inside op x a b c : bool * (list relation * relation) :=
  let body := body_at (Var x) c in
  match op with
  | Sum | Product | Maximum | Minimum => (true, (in_range (Var x) a b, above_zero body))
  | Series | Converges => (true, ([Rel (Var x) AtLeast a], above_zero body))
  | Iterate => (false, ([], above_zero body))
  | All => (true, guarded body)
  | AllReal => (false, guarded body)
  end.

Section Defined.
Variable shown : scope -> relation -> bool.
(* Perhaps, terms for all the indices that a binder reaches. *)
Variable listed : scope -> term -> option (list term).

Definition at_most sc a b :=
  shown sc (Rel a AtMost b) or_else shown sc (Rel a Less (successor b)).

Definition may_apply_big sc op i a b c :=
  let is_integer t := whole sc t or_else shown sc (is_whole t) in
  match op with
  | Sum | Product => is_integer a && is_integer b
  | Maximum | Minimum => is_integer a && is_integer b && at_most sc a b
  | Series | Converges => is_integer a
  | Iterate => is_integer b
  | All | AllReal => true
  end &&
  match op with Series => shown sc (above_zero (Big Converges i a b c)) | _ => true end.

(* What the general facts say at the index x. *)
Definition instances sc (is_integer : bool) x :=
  flat_map (fun entry =>
    match general (snd entry) with
    | Some (w, body) =>
        let opened := guarded (body_at (Var x) body) in
        if implb w is_integer && forallb (shown sc) (fst opened) then [snd opened] else []
    | None => []
    end) (facts sc).

Definition may_apply1 sc op a :=
  match op with
  | Sqrt => shown sc (Rel a AtLeast zero)
  | Log | Log2 => shown sc (Rel a Greater zero)
  | _ => true
  end.

Definition may_apply2 sc op a b :=
  let is x op y := shown sc (Rel x op y) in
  match op with
  | Div => is b Unequal zero
  | Pow =>
      if (if fixed_integer b then true else whole sc b)
      then is b AtLeast zero or_else is a Unequal zero
      else is a Greater zero
        or_else (is a AtLeast zero or_else is b Equal (Un Floor b))
          && (is b AtLeast zero or_else is a Unequal zero)
  | Kl =>
      is a AtLeast zero && is a AtMost one && is b AtLeast zero && is b AtMost one
      && (is b Greater zero or_else is a Equal zero) && (is b Less one or_else is a Equal one)
  | _ => true
  end.

Definition body_defined (check : scope -> term -> bool) sc op i a b c :=
  let t := Big op i a b c in
  let x := list_max (beyond t :: map (fun entry => beyond (gap (snd entry))) (facts sc)) in
  let '(w, (guards, body)) := inside op x a b c in
  let sides sc r := check sc (lhs r) && check sc (rhs r) in
  let declared := assume_all sc (sorted w x) in
  let ranged := assume_all declared guards in
  (unused x sc && negb (occurs x t) && forallb (sides declared) guards
   && sides (assume_all ranged (instances ranged w x)) body)
  or_else match listed sc t with
          | Some indices => forallb (fun p => check sc (body_at p c)) indices
          | None => false
          end.

(* [depth] bounds the nesting of bodies and branches. *)
Fixpoint defined_within (depth : nat) sc : term -> bool :=
  match depth with
  | O => fun _ => false
  | S depth => fix check t :=
      let branch r s := shown sc (negated r) or_else defined_within depth (assume "#" r sc) s in
      match t with
      | Un op a => check a && may_apply1 sc op a
      | Bin op a b => check a && check b && may_apply2 sc op a b
      | Quad (If o) a b c d =>
          check a && check b && branch (Rel a o b) c && branch (negated (Rel a o b)) d
      | Quad (Entry _) a b c d => check a && check b && check c && check d
      | Big op i a b c =>
          check a && check b && may_apply_big sc op i a b c
          && body_defined (defined_within depth) sc op i a b c
      | _ => true
      end or_else in_a_fact sc t
  end.
End Defined.

Definition shown_defined sc t := defined_within evident (fun _ _ => None) (height t) sc t.
Definition sides_shown sc r := shown_defined sc (lhs r) && shown_defined sc (rhs r).
Definition established sc r := sides_shown sc r && evident sc r.

(* [wanted] is [given] rearranged, and perhaps weakened. *)
Definition implies sc given wanted :=
  let from s t := if subset s (allowed (order_of wanted)) then identical sc t (gap wanted)
    else false in
  let s := allowed (order_of given) in
  from s (gap given) or_else from (opposite s) (Un Neg (gap given)).

Definition absurd sc r :=
  match as_constant (form_of sc (gap r)) with
  | Some q => disjoint (sign_of q) (allowed (order_of r))
  | None => false
  end.

Section Scopes.
Context {M : model}.

Definition gaps_ok e := Forall (fun '(f, s) => exists v, form_is e f v /\ has s v).
Definition facts_hold e sc := Forall (fun entry => holds e (snd entry)) (facts sc).
Definition valid e sc :=
  facts_hold e sc /\ forall e', facts_hold e' sc -> atoms_ok e' (known sc) /\ gaps_ok e' (gaps sc).

Lemma assume_ok e label r sc : valid e sc -> holds e r -> valid e (assume label r sc).
Proof.
  intros [F C] H; split; [now constructor|].
  intros e' [[D%gap_defined T%has_gap] [K G]%C]%Forall_cons_iff; simpl in *.
  split; [|constructor]; eauto 6 using learn_ok, normal_ok.
Qed.

Lemma assume_all_ok e sc rs : valid e sc -> Forall (holds e) rs -> valid e (assume_all sc rs).
Proof. intro; induction 1; [|apply assume_ok]; auto. Qed.

Lemma lookup_ok {A} (P : A -> Prop) label table x :
  Forall (fun entry => P (snd entry)) table -> lookup label table = Some x -> P x.
Proof.
  unfold lookup, option_map; rewrite Forall_forall; intros H ?; branches; eapply H, find_some;
    eauto.
Qed.

Lemma fact_ok e sc label r : valid e sc -> fact sc label = Some r -> holds e r.
Proof. intros []; now apply lookup_ok. Qed.

Lemma unused_ok e sc x v : valid e sc -> unused x sc = true -> valid (update e x v) sc.
Proof.
  intros [F C] U; split; auto; unfold facts_hold, unused in *.
  rewrite Forall_forall, forallb_forall in *; intros; apply holds_fresh; auto.
  now apply negb_true_iff, U.
Qed.

Lemma form_of_ok e sc t : valid e sc -> defined e t -> form_is e (form_of sc t) (value e t).
Proof. intros [F C] D; destruct (C e F); apply normal_ok; auto using learn_ok. Qed.

Lemma identical_ok e sc a b :
  valid e sc -> defined e a -> defined e b -> identical sc a b = true -> value e a = value e b.
Proof.
  unfold identical; intros; branches; apply Rminus_diag_uniq.
  eapply top_empty; [apply (form_of_ok e sc (minus a b)); simpl|]; auto.
Qed.

Lemma narrow_ok e table f v parts :
  gaps_ok e table -> form_is e f v -> has (parts tt) v -> has (narrow table f parts) v.
Proof.
  intros G F P; unfold narrow; destruct as_constant eqn:E.
  { rewrite (as_constant_ok _ _ _ _ F E); apply has_sign_of. }
  enough (has (matched f table) v) by (destruct settled; auto using has_meet).
  induction G as [|[g s] ? (u & ? & ?)]; cbn [matched]; [apply has_any|].
  destruct multiple as [[k c]|]; auto; destruct form_same eqn:Same; auto; apply has_meet; auto.
  eapply form_same_ok in Same; eauto using form_add_ok, form_mul_ok, constant_ok; subst.
  auto using has_plus, has_times, has_sign_of.
Qed.

Lemma infer_ok e met table t :
  atoms_ok e met -> gaps_ok e table -> defined e t -> has (infer met table t) (value e t).
Proof.
  intros K G;
    assert (L : forall a, defined e a -> value e a > 0 -> has (infer met table a) (value e a) ->
    has (narrow table (tidy (form_add (normal met false a) (constant (-1))))
      (fun _ => plus (infer met table a) (sign_of (-1)))) (ln (value e a))).
  { intros; apply has_ln; auto; replace (_ - 1) with (value e a + Q2R (-1)) by (to_real; lra).
    eapply narrow_ok; eauto using tidy_ok, form_add_ok, normal_ok, constant_ok, has_plus,
      has_sign_of. }
  induction t as [| | |[]|[]| |]; intro D; cbn [infer];
    try (eapply narrow_ok; [eassumption | now apply normal_ok|]);
    cbn [defined domain1 domain2 value apply1 apply2] in *; unpack;
    auto using has_any, has_opposite, has_sqrt, has_log2, has_magnitude, has_plus, has_times.
  - apply has_positive, PI_RGT_0.
  - apply has_positive, exp_pos.
  - apply has_times, has_inverse, has_meet; auto using has_nonzero.
  - destruct fixed_integer eqn:E;
      [rewrite (fixed_integer_ok e _ _ E), power_IZR; auto using has_raised|].
    destruct subset eqn:?; [|apply has_any].
    destruct (subset _ (allowed Greater)) eqn:?; eauto using has_power, has_positive_power.
Qed.

Lemma signs_ok e sc t : valid e sc -> defined e t -> has (signs_in sc t) (value e t).
Proof. intros [F C] D; destruct (C e F); apply infer_ok; auto using learn_ok. Qed.

Definition sound (shown : scope -> relation -> bool) :=
  forall e sc r, valid e sc -> shown sc r = true -> sides_defined e r -> true_at e r.

Lemma evident_ok : sound evident.
Proof. intros e sc r ? ? ?; eapply has_gap, has_subset; eauto using signs_ok, gap_defined. Qed.

Lemma whole_ok e sc t : valid e sc -> whole sc t = true -> integer (value e t).
Proof.
  intros [F _];
    assert (D : forall t, existsb (states (is_whole t)) (facts sc) = true -> integer (value e t)).
  { intros s ([? r] & I & E)%existsb_exists; eapply Forall_forall in I; [|exact F].
    unfold states in E; simpl in *; branches; apply alike_eq in H, H0; subst; apply I. }
  induction t as [| | |[]|[| | | | | | | |[]]| |]; cbn [whole];
    (destruct existsb eqn:Stated; [now auto | clear Stated]); intro; branches;
    cbn [value apply1 apply2]; unfold ceil, floor, Rabs, Rmin, Rmax;
    try (apply integer_is in IHt as [? ->]; [|assumption]);
    try (apply integer_is in IHt1 as [? ->]; [|assumption]);
    try (apply integer_is in IHt2 as [? ->]; [|assumption]);
    try destruct Rcase_abs; try destruct Rle_dec;
    rewrite <- ?opp_IZR, <- ?plus_IZR, <- ?mult_IZR; auto using integer_IZR, symbol_integer.
  - to_real; erewrite as_integer_some; eauto using integer_IZR.
  - erewrite fixed_integer_ok, power_IZR by eauto.
    rewrite <- (Z2Nat.id z), <- pow_powerRZ, pow_IZR by lia; apply integer_IZR.
Qed.

Lemma own_needs_ok e t : defined e t -> Forall (holds e) (own_needs t).
Proof.
  destruct t as [| | |op t|op t1 t2| |op i a b c]; simpl; intro; unpack; auto.
  - destruct op; auto; now apply Forall_cons.
  - destruct op; simpl in *; unfold kl_defined in *; auto.
    + now repeat apply Forall_cons.
    + destruct fixed eqn:E; simpl; auto; rewrite (fixed_ok e _ _ E) in *;
        pose proof (as_integer_ok q) as Z.
      destruct as_integer as [[]|]; auto; apply Forall_cons; auto; split; try easy.
      * cbn; rewrite Z in *; eapply power_defined_negative; eauto; lia.
      * destruct H1 as [[|] ?]; [|easy]; destruct (Qle_real 0 q); to_real; cbn; lra.
    + repeat apply Forall_cons; auto; split; try easy; cbn; lra.
  - destruct (successor_ok e b) as [? Next]; auto.
    destruct op; simpl in *; unpack; auto; constructor; auto; try easy.
    1, 2: destruct alike eqn:E; constructor; auto; apply alike_eq in E as ->; split; [easy|];
      unfold true_at; cbn in *; lra.
    split; [now split | now apply indicator_true].
Qed.

Lemma needs_ok e t : defined e t -> Forall (holds e) (needs t).
Proof. intro; eapply Forall_flat_map, Forall_impl, parts_defined; eauto using own_needs_ok. Qed.

Lemma in_a_fact_ok e sc t : valid e sc -> in_a_fact sc t = true -> defined e t.
Proof.
  intros [F _] ([? r] & In & (p & P & Same)%existsb_exists)%existsb_exists.
  destruct (proj1 (Forall_forall _ _) F _ In) as [[L%parts_defined R%parts_defined] _].
  apply (same_but_names e _ _ Same); eapply Forall_forall; [|exact P]; now apply Forall_app.
Qed.

Lemma forallb_Forall {A} (P : A -> Prop) f l :
  forallb f l = true -> (forall x, f x = true -> P x) -> Forall P l.
Proof. rewrite forallb_forall, Forall_forall; auto. Qed.

Lemma sorted_ok e sc x w j : valid e sc -> unused x sc = true -> (w = true -> integer j) ->
  valid (update e x j) (assume_all sc (sorted w x)).
Proof.
  intros; apply assume_all_ok; auto using unused_ok; destruct w; constructor; auto.
  split; [easy|]; unfold true_at; cbn - [update]; rewrite update_same; now apply H1.
Qed.

Lemma fresh_in_range e x j a b : occurs x a = false -> occurs x b = false ->
  defined e a -> defined e b -> value e a <= j <= value e b ->
  Forall (holds (update e x j)) (in_range (Var x) a b).
Proof.
  intros [A ?]%(agree_fresh e x j) [B ?]%(agree_fresh e x j); intros.
  apply in_range_ok; cbn [value defined]; rewrite ?A, ?B, ?update_same; tauto.
Qed.

Lemma inside_ok e op i x a b c j w guards body (e' := update e x j) :
  inside op x a b c = (w, (guards, body)) -> occurs x (Big op i a b c) = false ->
  defined e a -> defined e b -> reaches op (value e a) (value e b) (fun j => value (push j e) c) j ->
  (w = true -> integer j) /\
  (Forall (sides_defined e') guards -> (Forall (holds e') guards -> sides_defined e' body) ->
    defined (push j e) c).
Proof.
  intros E [[Fa Fb]%orb_false_elim Fc]%orb_false_elim A B Reached.
  rewrite <- (proj2 (agree_fresh_body e x j c Fc)); fold e'.
  destruct op; simpl in Reached; injection E as <- E; split; try easy; intros G D.
  1-4: subst; now apply D, fresh_in_range.
  1, 2: subst; apply D; inversion G; constructor; auto; split; auto;
    unfold true_at, e'; cbn - [update]; rewrite update_same, value_fresh by auto; lra.
  1: subst; now apply D.
  all: apply guarded_ok; now rewrite E.
Qed.

Definition lists_all (listed : scope -> term -> option (list term)) :=
  forall e sc op i a b c indices j, valid e sc -> listed sc (Big op i a b c) = Some indices ->
  reaches op (value e a) (value e b) (fun j => value (push j e) c) j ->
  exists p, In p indices /\ value e p = j.

Section Shown.
Variables (shown : scope -> relation -> bool) (listed : scope -> term -> option (list term)).
Hypotheses (Sound : sound shown) (Listed : lists_all listed).

Lemma at_most_ok e sc a b : valid e sc -> defined e a -> defined e b ->
  integer (value e a) -> integer (value e b) -> at_most shown sc a b = true -> value e a <= value e b.
Proof.
  unfold at_most; intros V ? [D Next]%(fun D => conj D (successor_ok e b D)) ? ? E; unpack.
  destruct (shown sc (Rel a AtMost b)) eqn:Weak; [now apply (Sound e _ _ V Weak)|].
  apply (Sound e) in E; try easy; unfold true_at in E; simpl in E.
  enough (value e a + 1 <= value e b + 1) by lra; apply integer_gap; auto; lra.
Qed.

Lemma instances_ok e sc w x :
  valid e sc -> (w = true -> integer (e x)) -> Forall (holds e) (instances shown sc w x).
Proof.
  intros V W; eapply Forall_flat_map, Forall_impl, V; intros [? r] H; cbn [snd] in *.
  destruct (general r) as [[w' body]|] eqn:G; auto; destruct (_ && _) eqn:E; constructor; auto.
  apply andb_prop in E as [Sort Guards]; apply (general_at e r w'); try easy.
  - intros ->; now apply W.
  - eapply forallb_Forall; eauto.
Qed.

Lemma body_defined_ok check e sc op i a b c j :
  (forall e sc, valid e sc -> forall t, check sc t = true -> defined e t) ->
  valid e sc -> defined e a -> defined e b -> body_defined shown listed check sc op i a b c = true ->
  reaches op (value e a) (value e b) (fun j => value (push j e) c) j -> defined (push j e) c.
Proof.
  unfold body_defined; set (x := list_max _); intros Check V A B H Reached.
  destruct inside as [w [guards body]] eqn:Inside; destruct (_ && _) eqn:E in H.
  - rewrite !andb_true_iff, negb_true_iff in E; destruct E as (((U & F) & G) & L & R).
    destruct (inside_ok e _ i _ _ _ _ j _ _ _ Inside F A B Reached) as [W Enough].
    pose proof (sorted_ok e sc x w j V U W) as Declared; apply Enough.
    + eapply forallb_Forall; [exact G|]; intros ? []%andb_prop; split; eauto.
    + intros Ranged%(assume_all_ok _ _ _ Declared).
      split; (eapply Check; [|eassumption]); apply assume_all_ok, instances_ok; auto;
        now rewrite update_same.
  - destruct listed eqn:L; [|easy]; destruct (Listed _ _ _ _ _ _ _ _ _ V L Reached) as (p & ? & <-).
    eapply defined_body, Check; eauto; eapply forallb_forall in H; eauto.
Qed.

Lemma defined_within_ok depth :
  forall e sc, valid e sc -> forall t, defined_within shown listed depth sc t = true -> defined e t.
Proof.
  induction depth as [|depth IH]; [easy|]; intros e sc V.
  assert (Is : forall a op b, shown sc (Rel a op b) = true -> defined e a -> defined e b ->
    ordered op (value e a) (value e b)) by (intros a op b E ? ?; now apply (Sound e _ _ V E)).
  assert (Or : forall (own : bool) t, (own = true -> defined e t) ->
    own or_else in_a_fact sc t = true -> defined e t) by (intros []; eauto using in_a_fact_ok).
  induction t as [| | |op a IHa|op a IHa b IHb|op a IHa b IHb c IHc d IHd|op i a IHa b IHb c _];
    try easy; cbn [defined_within] in *; apply Or; clear Or; cbn [defined]; intro; unpack.
  - split; auto; destruct op; try exact I; apply Is in H0; simpl; auto.
  - specialize (IHa H); specialize (IHb H1); conjuncts; auto; clear H H1.
    assert (if fixed_integer b then integer (value e b)
      else whole sc b = true -> integer (value e b)).
    { destruct fixed_integer eqn:E; [erewrite fixed_integer_ok|]; eauto using integer_IZR,
        whole_ok. }
    destruct op; try exact I; simpl in *; unfold power_defined, kl_defined, orb in *;
      try destruct fixed_integer; branches;
      repeat match goal with E : shown _ _ = true |- _ => apply Is in E; [cbn in E | easy ..] end;
      conjuncts; tauto || lra || (left; lra) || (right; lra).
  - assert (Branch : forall r s, sides_defined e r -> true_at e r ->
      shown sc (negated r) or_else defined_within shown listed depth (assume "#" r sc) s = true ->
      defined e s).
    { intros r s D T E; destruct (shown sc (negated r)) eqn:N.
      - now apply (Sound e), negated_ok in N.
      - eapply IH; [|exact E]; now apply assume_ok. }
    destruct op as [o|]; unpack; conjuncts; auto; intro.
    + apply (Branch (Rel a o b)); auto; split; auto.
    + apply (Branch (negated (Rel a o b))); auto; [split; auto | now apply negated_ok].
  - specialize (IHa H); specialize (IHb H2); clear H H2.
    pose proof (fun j => body_defined_ok _ e sc op i a b c j IH V IHa IHb H0) as Body; clear H0.
    assert (Whole : forall t, defined e t -> whole sc t or_else shown sc (is_whole t) = true ->
      integer (value e t)).
    { intros t ? E; destruct (whole sc t) eqn:?; [eauto using whole_ok | now apply Is in E]. }
    conjuncts; auto; unfold may_apply_big in H1; destruct op; simpl; unpack; conjuncts;
      eauto 7 using at_most_ok.
    apply indicator_true, (Is (Big Converges i a b c) Greater zero); simpl; auto.
Qed.
End Shown.

Lemma shown_defined_ok e sc t : valid e sc -> shown_defined sc t = true -> defined e t.
Proof. intro; apply defined_within_ok; now auto using evident_ok. Qed.

Lemma sides_shown_ok e sc r : valid e sc -> sides_shown sc r = true -> sides_defined e r.
Proof. intros ? []%andb_prop; split; eauto using shown_defined_ok. Qed.

Lemma established_ok e sc r : valid e sc -> established sc r = true -> holds e r.
Proof. intros ? []%andb_prop; split; [|eapply evident_ok]; eauto using sides_shown_ok. Qed.

Lemma implies_ok e sc r s :
  valid e sc -> holds e r -> sides_defined e s -> implies sc r s = true -> true_at e s.
Proof.
  intros V [D%gap_defined T%has_gap] E%gap_defined H; apply has_gap; unfold implies in H; branches;
    match goal with Same : identical _ _ _ = true |- _ =>
      apply (identical_ok e) in Same; [rewrite <- Same | easy ..] end;
    (eapply has_subset; [eassumption|]); simpl value; auto using has_opposite.
Qed.

Lemma absurd_ok e sc r : valid e sc -> holds e r -> absurd sc r = true -> False.
Proof.
  intros V [D%gap_defined T%has_gap] H; unfold absurd in H; branches.
  erewrite (as_constant_ok e _ (value e _)) in T by eauto using form_of_ok.
  exact (has_disjoint _ _ _ H (has_sign_of q) T).
Qed.
End Scopes.
