(** * Terms, their values, and where they are defined *)

Require Import Arith ZArith Reals QArith Lra Bool List FunctionalExtensionality.
From JaoVerify Require Import meaning numbers ranges.
Import ListNotations.
Open Scope R_scope.

Inductive unary := Neg | Sqrt | Log | Log2 | Exp | Abs | Floor | Ceil.
(* [Run] is an addition inside a longer run of additions: it is no term of its own to rewrite. *)
Inductive binary :=
  Add | Run | Mul | Div | Pow | Min | Max | Kl | Symbol (whole : bool) (name : positive).
Inductive order := Less | AtMost | Equal | AtLeast | Greater | Unequal.
(* An entry of a sequence fills the arguments that it lacks with 0. *)
Inductive quaternary := If (condition : order) | Entry (name : positive).
Inductive binder :=
  Sum | Product | Maximum | Minimum | Series | Converges | Iterate | All | AllReal.

(* In a body, variable 0 is the index and the others move up by one. [index] is only its name.
   A binder fills the limits that it lacks with 0. *)
Inductive term :=
  | Num (q : Q) | Pi | Var (x : nat) | Un (op : unary) (a : term) | Bin (op : binary) (a b : term)
  | Quad (op : quaternary) (a b c d : term) | Big (op : binder) (index : nat) (low high body : term).

Record relation := Rel { lhs : term; order_of : order; rhs : term }.

(* Any meaning of the symbols and the sequences. Each ignores the arguments that it lacks. *)
Class model := {
  symbol : bool -> positive -> R -> R -> R;
  symbol_integer : forall name a b, integer (symbol true name a b);
  sequence : positive -> R -> R -> R -> R -> R }.

Notation zero := (Num 0).
Notation one := (Num 1).
Definition minus (a b : term) := Bin Add a (Un Neg b).
Definition is_whole (t : term) := Rel t Equal (Un Floor t).

Definition above_zero (t : term) := Rel t Greater zero.
Definition negated r :=
  Rel (lhs r)
    match order_of r with
    | Less => AtLeast | AtLeast => Less | Greater => AtMost | AtMost => Greater
    | Equal => Unequal | Unequal => Equal
    end (rhs r).

Notation "a 'then_by' b" := (match a with Eq => b | Lt => Lt | Gt => Gt end)
  (at level 60, right associativity, only parsing).

Definition unary_code op : positive :=
  match op with
  | Neg => 1 | Sqrt => 2 | Log => 3 | Log2 => 4 | Exp => 5 | Abs => 6 | Floor => 7 | Ceil => 8
  end.
Definition binary_code op : Z :=
  match op with
  | Add => 0 | Run => 1 | Mul => 2 | Div => 3 | Pow => 4 | Min => 5 | Max => 6 | Kl => 7
  | Symbol true name => Zneg name~1 | Symbol false name => Zneg name~0
  end.
Definition quaternary_code op : Z :=
  match op with
  | If Less => 0 | If AtMost => 1 | If Equal => 2 | If AtLeast => 3 | If Greater => 4
  | If Unequal => 5 | Entry name => Zneg name
  end.
Definition binder_code op : positive :=
  match op with
  | Sum => 1 | Product => 2 | Maximum => 3 | Minimum => 4 | Series => 5 | Converges => 6
  | Iterate => 7 | All => 8 | AllReal => 9
  end.
Definition rank t : positive :=
  match t with
  | Num _ => 1 | Pi => 2 | Var _ => 3 | Un _ _ => 4 | Bin _ _ _ => 5
  | Quad _ _ _ _ _ => 6 | Big _ _ _ _ _ => 7
  end.

Fixpoint compare (s t : term) : comparison :=
  (rank s ?= rank t)%positive then_by
  match s, t with
  | Num p, Num q => (Qnum p ?= Qnum q)%Z then_by (Qden p ?= Qden q)%positive
  | Var x, Var y => (x ?= y)%nat
  | Un f a, Un g b => (unary_code f ?= unary_code g)%positive then_by compare a b
  | Bin f a b, Bin g c d =>
      (binary_code f ?= binary_code g)%Z then_by compare a c then_by compare b d
  | Quad f a b c d, Quad g a' b' c' d' =>
      (quaternary_code f ?= quaternary_code g)%Z
      then_by compare a a' then_by compare b b' then_by compare c c' then_by compare d d'
  | Big f i a b c, Big g j a' b' c' =>
      (binder_code f ?= binder_code g)%positive then_by (i ?= j)%nat
      then_by compare a a' then_by compare b b' then_by compare c c'
  | _, _ => Eq
  end.

Lemma compare_eq s : forall t, compare s t = Eq -> s = t.
Proof.
  induction s as [[]| | | | | |]; intros [[]| | | | | |] H; try discriminate H; simpl in H;
    branches; try discriminate; repeat f_equal;
    auto using Z.compare_eq, Pos.compare_eq, Nat.compare_eq.
  - destruct op, op0; easy.
  - assert (E : binary_code op = binary_code op0) by now apply Z.compare_eq.
    destruct op as [| | | | | | | |[]], op0 as [| | | | | | | |[]]; simpl in E; congruence.
  - assert (E : quaternary_code op = quaternary_code op0) by now apply Z.compare_eq.
    destruct op as [[]|], op0 as [[]|]; simpl in E; congruence.
  - destruct op, op0; easy.
Qed.

Definition alike (s t : term) := match compare s t with Eq => true | _ => false end.

Lemma alike_eq s t : alike s t = true -> s = t.
Proof. unfold alike; intro; branches; now apply compare_eq. Qed.

Definition push {A} (first : A) (rest : nat -> A) k := match k with O => first | S k => rest k end.
Definition update {A} (f : nat -> A) x (v : A) k := if (k =? x)%nat then v else f k.

Fixpoint rename (f : nat -> nat) t :=
  match t with
  | Var x => Var (f x)
  | Un op a => Un op (rename f a)
  | Bin op a b => Bin op (rename f a) (rename f b)
  | Quad op a b c d => Quad op (rename f a) (rename f b) (rename f c) (rename f d)
  | Big op i a b c => Big op i (rename f a) (rename f b) (rename (push O (fun k => S (f k))) c)
  | _ => t
  end.

Definition under_binder (f : nat -> term) := push (Var 0) (fun k => rename S (f k)).

Fixpoint substitute (f : nat -> term) t :=
  match t with
  | Var x => f x
  | Un op a => Un op (substitute f a)
  | Bin op a b => Bin op (substitute f a) (substitute f b)
  | Quad op a b c d => Quad op (substitute f a) (substitute f b) (substitute f c) (substitute f d)
  | Big op i a b c => Big op i (substitute f a) (substitute f b) (substitute (under_binder f) c)
  | _ => t
  end.

Definition put x value := substitute (update Var x value).
Definition body_at index := substitute (push index Var).
Definition both (f : term -> term) r := Rel (f (lhs r)) (order_of r) (f (rhs r)).

Fixpoint occurs x t :=
  match t with
  | Var y => (y =? x)%nat
  | Un _ a => occurs x a
  | Bin _ a b => occurs x a || occurs x b
  | Quad _ a b c d => occurs x a || occurs x b || occurs x c || occurs x d
  | Big _ _ a b c => occurs x a || occurs x b || occurs (S x) c
  | _ => false
  end.
Definition mentions x r := occurs x (lhs r) || occurs x (rhs r).

Fixpoint height t : nat :=
  match t with
  | Un _ a => S (height a)
  | Bin _ a b => S (Nat.max (height a) (height b))
  | Quad _ a b c d => 2 + list_max [height a; height b; height c; height d]
  | Big _ _ a b c => S (list_max [height a; height b; height c])
  | _ => 1
  end.

(* Forgets the names of indices, and where runs of additions end. *)
Fixpoint anonymous t :=
  match t with
  | Un op a => Un op (anonymous a)
  | Bin op a b => Bin (match op with Run => Add | _ => op end) (anonymous a) (anonymous b)
  | Quad op a b c d => Quad op (anonymous a) (anonymous b) (anonymous c) (anonymous d)
  | Big op _ a b c => Big op 0 (anonymous a) (anonymous b) (anonymous c)
  | _ => t
  end.

Fixpoint replace old new t :=
  if alike t old then new else
  match t with
  | Un op a => Un op (replace old new a)
  | Bin op a b => Bin op (replace old new a) (replace old new b)
  | Quad (If _ as op) a b c d => Quad op (replace old new a) (replace old new b) c d
  | Quad op a b c d =>
      Quad op (replace old new a) (replace old new b) (replace old new c) (replace old new d)
  | Big op i a b c => Big op i (replace old new a) (replace old new b) c
  | _ => t
  end.

(* The value of an exponent made of literals and arithmetic alone. *)
Fixpoint fixed t : option Q :=
  match t with
  | Num q => Some q
  | Un Neg a => try_ p <- fixed a;; Some (- p)%Q
  | Bin op a b =>
      try_ p <- fixed a;; try_ q <- fixed b;;
      match op with
      | Add | Run => Some (Qred (p + q))
      | Mul => Some (Qred (p * q))
      | Div => Some (Qred (p / q))
      | Pow => try_ z <- as_integer q;; Some (p ^ z)%Q
      | _ => None
      end
  | _ => None
  end.
Definition fixed_integer t := try_ q <- fixed t;; as_integer q.

Definition gap r :=
  let (high, low) :=
    match order_of r with Less | AtMost => (rhs r, lhs r) | _ => (lhs r, rhs r) end in
  if alike low zero then high else minus high low.

Definition literal (q : Q) :=
  match Qden q with 1%positive => IZR (Qnum q) | d => IZR (Qnum q) / IZR (Zpos d) end.

Lemma literal_real q : literal q = Q2R q.
Proof. destruct q as [n []]; auto; now rewrite Q2R_Z. Qed.
#[export] Hint Rewrite literal_real : to_real.

Definition ordered op (x y : R) :=
  match op with
  | Less => x < y | AtMost => x <= y | Equal => x = y
  | AtLeast => x >= y | Greater => x > y | Unequal => x <> y
  end.

Definition apply_big op a b (f : R -> R) :=
  match op with
  | Sum => sum a b f | Product => product a b f | Maximum => maximum a b f
  | Minimum => minimum a b f | Series => series a f | Converges => indicator (converges a f)
  | Iterate => iterate a b f
  | All => indicator (forall j, integer j -> f j > 0) | AllReal => indicator (forall j, f j > 0)
  end.
Definition domain_big op a b f :=
  match op with
  | Sum | Product => integer a /\ integer b
  | Maximum | Minimum => integer a /\ integer b /\ a <= b
  | Series => integer a /\ converges a f | Converges => integer a | Iterate => integer b
  | All | AllReal => True
  end.
(* The indices at which the body has to be defined. *)
Definition reaches op a b f j :=
  match op with
  | Sum | Product | Maximum | Minimum => integer j /\ a <= j <= b
  | Series | Converges => integer j /\ a <= j
  | Iterate => exists n, (n < count 1 b)%nat /\ j = Nat.iter n f a
  | All => integer j | AllReal => True
  end.

Lemma apply_big_equal op a b f g : domain_big op a b f ->
  (forall j, reaches op a b f j -> reaches op a b g j -> f j = g j) ->
  apply_big op a b f = apply_big op a b g.
Proof.
  assert (Partial : integer a -> (forall j, integer j /\ a <= j -> f j = g j) ->
    partial_sums a f = partial_sums a g) by (intros; extensionality n; apply over_equal; auto).
  destruct op; simpl; intros D E; unpack; unfold maximum, minimum, series, converges.
  1, 2: apply over_equal; auto.
  1, 2: rewrite (E a) by (conjuncts; auto; lra); apply over_equal; auto.
  1, 2: rewrite Partial; auto.
  - unfold iterate; induction (count 1 b) as [|n IH]; [easy|]; simpl.
    assert (Same : Nat.iter n f a = Nat.iter n g a).
    { apply IH; intros j (p & ? & ?) (q & ? & ?); apply E; eauto. }
    rewrite <- Same; apply E; eauto.
  - apply indicator_same; split; intros H j J; [rewrite <- E | rewrite E]; auto.
  - apply indicator_same; split; intros H j; [rewrite <- E | rewrite E]; auto.
Qed.

Section Values.
Context {M : model}.
Implicit Type e : nat -> R.

Definition apply1 op x :=
  match op with
  | Neg => - x | Sqrt => sqrt x | Log => ln x | Log2 => log2 x | Exp => exp x
  | Abs => Rabs x | Floor => floor x | Ceil => ceil x
  end.
Definition apply2 op x y :=
  match op with
  | Add | Run => x + y | Mul => x * y | Div => x / y | Pow => power x y
  | Min => Rmin x y | Max => Rmax x y | Kl => kl x y | Symbol whole name => symbol whole name x y
  end.

Definition apply4 op x y u v :=
  match op with
  | If o => if either (ordered o x y) then u else v
  | Entry name => sequence name x y u v
  end.

Fixpoint value e t : R :=
  match t with
  | Num q => literal q
  | Pi => PI
  | Var x => e x
  | Un op a => apply1 op (value e a)
  | Bin op a b => apply2 op (value e a) (value e b)
  | Quad op a b c d => apply4 op (value e a) (value e b) (value e c) (value e d)
  | Big op _ a b c => apply_big op (value e a) (value e b) (fun j => value (push j e) c)
  end.

Definition domain1 op x := match op with Sqrt => x >= 0 | Log | Log2 => x > 0 | _ => True end.
Definition domain2 op x y :=
  match op with Div => y <> 0 | Pow => power_defined x y | Kl => kl_defined x y | _ => True end.
Definition takes_third op x y := match op with If o => ordered o x y | _ => True end.
Definition takes_fourth op x y := match op with If o => ~ ordered o x y | _ => True end.

Fixpoint defined e t : Prop :=
  match t with
  | Un op a => defined e a /\ domain1 op (value e a)
  | Bin op a b => defined e a /\ defined e b /\ domain2 op (value e a) (value e b)
  | Quad op a b c d =>
      defined e a /\ defined e b /\ (takes_third op (value e a) (value e b) -> defined e c) /\
      (takes_fourth op (value e a) (value e b) -> defined e d)
  | Big op _ a b c =>
      let f j := value (push j e) c in
      defined e a /\ defined e b /\ domain_big op (value e a) (value e b) f /\
      forall j, reaches op (value e a) (value e b) f j -> defined (push j e) c
  | _ => True
  end.

Definition true_at e r := ordered (order_of r) (value e (lhs r)) (value e (rhs r)).
Definition sides_defined e r := defined e (lhs r) /\ defined e (rhs r).
Definition holds e r := sides_defined e r /\ true_at e r.

Lemma negated_ok e r : true_at e (negated r) <-> ~ true_at e r.
Proof. unfold true_at; simpl; destruct (order_of r); simpl; lra. Qed.

(* Two terms, each at its own point, have one value and one domain. *)
Definition agree e s e' t := value e s = value e' t /\ (defined e s <-> defined e' t).

Lemma agree_un op e a e' a' : agree e a e' a' -> agree e (Un op a) e' (Un op a').
Proof. intros [V D]; split; simpl; rewrite V; tauto. Qed.

Lemma agree_bin op e a b e' a' b' :
  agree e a e' a' -> agree e b e' b' -> agree e (Bin op a b) e' (Bin op a' b').
Proof. intros [V D] [W E]; split; simpl; rewrite V, W; tauto. Qed.

Lemma agree_quad op e a b c d e' a' b' c' d' :
  agree e a e' a' -> agree e b e' b' -> agree e c e' c' -> agree e d e' d' ->
  agree e (Quad op a b c d) e' (Quad op a' b' c' d').
Proof. intros [A ?] [B ?] [C ?] [D ?]; split; simpl; rewrite A, B, ?C, ?D; tauto. Qed.

Lemma agree_big op i i' e a b c e' a' b' c' : agree e a e' a' -> agree e b e' b' ->
  (forall j, agree (push j e) c (push j e') c') -> agree e (Big op i a b c) e' (Big op i' a' b' c').
Proof.
  intros [A ?] [B ?] C; unfold agree; simpl.
  rewrite A, B, (functional_extensionality _ _ (fun j => proj1 (C j))); split; [easy|].
  split; intros (? & ? & ? & ?); conjuncts; try tauto; intros; apply C; auto.
Qed.

(* What is known of the variables of a term is known of those of an argument. *)
Ltac inherit IH H := apply IH; intros ? Occurs; apply H; now rewrite Occurs, ?orb_true_r.

Lemma agree_rename t : forall f e e', (forall k, occurs k t = true -> e (f k) = e' k) ->
  agree e (rename f t) e' t.
Proof.
  induction t; simpl; intros f e e' H; try easy.
  - split; [apply H, Nat.eqb_refl | easy].
  - apply agree_un; auto.
  - apply agree_bin; auto with bool.
  - apply agree_quad; [inherit IHt1 H | inherit IHt2 H | inherit IHt3 H | inherit IHt4 H].
  - apply agree_big; [inherit IHt1 H | inherit IHt2 H |].
    intro; apply IHt3; intros []; simpl; auto with bool.
Qed.

Lemma agree_substitute t : forall f e e', (forall k, agree e (f k) e' (Var k)) ->
  agree e (substitute f t) e' t.
Proof.
  induction t; simpl; intros f e e' H; auto using agree_un, agree_bin, agree_quad; try easy.
  apply agree_big; auto; intro; apply IHt3; intros [|k]; [easy|]; simpl.
  destruct (agree_rename (f k) S (push j e) e), (H k); auto; split; simpl in *; [congruence|tauto].
Qed.

Lemma under_binder_ok f e e' j : (forall k, value e (f k) = e' k) ->
  forall k, value (push j e) (under_binder f k) = push j e' k.
Proof. intros H [|k]; [easy|]; simpl; rewrite <- H; now apply agree_rename. Qed.

(* Whether or not the values are defined. *)
Lemma substitute_ok t : forall f e e', (forall k, value e (f k) = e' k) ->
  value e (substitute f t) = value e' t /\ (defined e (substitute f t) -> defined e' t).
Proof.
  induction t; simpl; intros f e e' H; try (now split).
  - destruct (IHt _ _ _ H) as [-> ?]; tauto.
  - destruct (IHt1 _ _ _ H) as [-> ?], (IHt2 _ _ _ H) as [-> ?]; tauto.
  - destruct (IHt1 _ _ _ H) as [-> ?], (IHt2 _ _ _ H) as [-> ?], (IHt3 _ _ _ H) as [-> ?],
      (IHt4 _ _ _ H) as [-> ?]; tauto.
  - destruct (IHt1 _ _ _ H) as [-> ?], (IHt2 _ _ _ H) as [-> ?].
    pose proof (fun j => IHt3 _ _ _ (under_binder_ok f e e' j H)) as C.
    rewrite (functional_extensionality _ _ (fun j => proj1 (C j))); split; [easy|].
    intros (? & ? & ? & ?); conjuncts; auto; intros; apply C; auto.
Qed.

Lemma value_body e s t : value e (body_at s t) = value (push (value e s) e) t.
Proof. apply substitute_ok; now intros []. Qed.

Lemma defined_body e s t : defined e (body_at s t) -> defined (push (value e s) e) t.
Proof. apply substitute_ok; now intros []. Qed.

Lemma agree_put e x s t : defined e s -> agree e (put x s t) (update e x (value e s)) t.
Proof. intro; apply agree_substitute; intro; unfold agree, update; simpl; now destruct Nat.eqb. Qed.

Lemma agree_body e s t : defined e s -> agree e (body_at s t) (push (value e s) e) t.
Proof. intro; apply agree_substitute; now intros []. Qed.

Lemma agree_free t : forall e e', (forall k, occurs k t = true -> e k = e' k) -> agree e t e' t.
Proof.
  induction t; simpl; intros e e' H; auto using agree_un; try easy.
  - split; [apply H, Nat.eqb_refl | easy].
  - apply agree_bin; auto with bool.
  - apply agree_quad; [inherit IHt1 H | inherit IHt2 H | inherit IHt3 H | inherit IHt4 H].
  - apply agree_big; [inherit IHt1 H | inherit IHt2 H |].
    intro; apply IHt3; intros []; simpl; auto with bool.
Qed.

Lemma update_same e x v : update e x v x = v.
Proof. unfold update; now rewrite Nat.eqb_refl. Qed.

Lemma update_own e x : update e x (e x) = e.
Proof. extensionality k; unfold update; destruct (Nat.eqb_spec k x); now subst. Qed.

Lemma agree_fresh e x v t : occurs x t = false -> agree (update e x v) t e t.
Proof.
  intro; apply agree_free; intros; unfold update; destruct (Nat.eqb_spec k x); congruence.
Qed.

Lemma value_fresh e x v t : occurs x t = false -> value (update e x v) t = value e t.
Proof. now apply agree_fresh. Qed.

Lemma agree_fresh_body e x v b :
  occurs (S x) b = false -> agree (update e x v) (body_at (Var x) b) (push v e) b.
Proof.
  intro; destruct (agree_body (update e x v) (Var x) b I) as [V D]; simpl in *.
  rewrite update_same in *; destruct (agree_free b (push v (update e x v)) (push v e)).
  - intros [|k] ?; simpl; auto; unfold update; destruct (Nat.eqb_spec k x); congruence.
  - split; [congruence | tauto].
Qed.

Lemma holds_both f e e' r : (forall t, agree e (f t) e' t) -> holds e (both f r) <-> holds e' r.
Proof.
  intro H; destruct (H (lhs r)) as [V ?], (H (rhs r)) as [W ?].
  unfold holds, sides_defined, true_at; simpl; rewrite V, W; tauto.
Qed.

Lemma holds_fresh e x v r : mentions x r = false -> holds (update e x v) r <-> holds e r.
Proof.
  intros [[V ?]%(agree_fresh e x v) [W ?]%(agree_fresh e x v)]%orb_false_elim.
  unfold holds, sides_defined, true_at; rewrite V, W; tauto.
Qed.

Lemma holds_above_zero e s e' t : agree e s e' t -> holds e (above_zero s) <-> holds e' (above_zero t).
Proof. intros [V ?]; unfold holds, sides_defined, true_at; simpl; rewrite V; tauto. Qed.

Lemma agree_anonymous t : forall e, agree e (anonymous t) e t.
Proof.
  induction t; simpl; intro; auto using agree_un, agree_quad, agree_big; try easy.
  destruct op; auto using agree_bin; now apply (agree_bin Add).
Qed.

Lemma same_but_names e s t : alike (anonymous s) (anonymous t) = true -> agree e s e t.
Proof.
  intros E%alike_eq; destruct (agree_anonymous s e), (agree_anonymous t e); rewrite E in *.
  split; [congruence | tauto].
Qed.

Lemma value_replace e old new t :
  value e old = value e new -> value e (replace old new t) = value e t.
Proof.
  intro; induction t; cbn [replace]; destruct alike eqn:E;
    try (now rewrite (alike_eq _ _ E)); try destruct op; cbn [value]; congruence.
Qed.

Lemma fixed_ok e t : forall q, fixed t = Some q -> value e t = Q2R q.
Proof.
  induction t; cbn [fixed]; intros r H; branches; cbn [value apply1 apply2];
    try rewrite (IHt _ eq_refl); try rewrite (IHt1 _ eq_refl), (IHt2 _ eq_refl); to_real; auto.
  erewrite (as_integer_some q0), power_IZR; eauto.
Qed.

Lemma fixed_integer_ok e t z : fixed_integer t = Some z -> value e t = IZR z.
Proof.
  unfold fixed_integer; intro; branches; erewrite fixed_ok; eauto using as_integer_some.
Qed.

Lemma gap_defined e r : sides_defined e r -> defined e (gap r).
Proof. intros []; unfold gap; destruct order_of, alike; simpl; auto. Qed.

Lemma gap_value e r : value e (gap r) =
  match order_of r with
  | Less | AtMost => value e (rhs r) - value e (lhs r)
  | _ => value e (lhs r) - value e (rhs r)
  end.
Proof.
  unfold gap; destruct order_of, alike eqn:E; auto; rewrite (alike_eq _ _ E); cbn; ring.
Qed.
End Values.
