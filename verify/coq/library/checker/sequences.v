(** * A statement at other values and other sequences *)

Require Import Arith ZArith Reals Bool List FunctionalExtensionality.
From JaoVerify Require Import numbers terms rules.
Import ListNotations.
Open Scope R_scope.

Fixpoint always_defined t :=
  match t with
  | Num _ | Var _ => true
  | Un Neg a => always_defined a
  | Bin (Add | Run | Mul) a b => always_defined a && always_defined b
  | _ => false
  end.

(* The value of a sequence may ignore an argument, which must still be defined. *)
Definition keeping written argument t :=
  if always_defined written then t else Bin Add t (Bin Mul zero argument).

(* In the value of a sequence, variables 0 to 3 are its arguments, and the others move up by 4. *)
Definition sequence_values := list (positive * term).
Definition value_for (table : sequence_values) name :=
  option_map snd (find (fun entry => (fst entry =? name)%positive) table).

Fixpoint specialise table (f : nat -> term) (depth : nat) t :=
  let inner := specialise table f depth in
  match t with
  | Var x => f x
  | Un op a => Un op (inner a)
  | Bin op a b => Bin op (inner a) (inner b)
  | Quad op a b c d =>
      match match op with Entry name => value_for table name | If _ => None end with
      | Some body =>
          let outside k := Var (depth + k) in
          keeping d (inner d) (keeping c (inner c) (keeping b (inner b) (keeping a (inner a)
            (substitute (push (inner a) (push (inner b) (push (inner c) (push (inner d) outside))))
              body))))
      | None => Quad op (inner a) (inner b) (inner c) (inner d)
      end
  | Big op i a b c => Big op i (inner a) (inner b) (specialise table (under_binder f) (S depth) c)
  | _ => t
  end.

Definition specialised values table s :=
  let put_in := specialise table (given values) 0 in
  Statement (map put_in (integers s)) (map (both put_in) (hypotheses s))
    (map (both put_in) (claims s)).

Definition with_sequences (M : model) (e : nat -> R) table : model :=
  Build_model symbol symbol_integer (fun name x y u v =>
    match value_for table name with
    | Some body => value (push x (push y (push u (push v e)))) body
    | None => sequence name x y u v
    end).

Lemma always_defined_ok {M : model} e t : always_defined t = true -> defined e t.
Proof. induction t; simpl; intro; branches; simpl; auto. Qed.

Lemma keeping_value {M : model} e a b t : value e (keeping a b t) = value e t.
Proof. unfold keeping; destruct always_defined; cbn; ring. Qed.

Lemma keeping_defined {M : model} e a b t :
  defined e (keeping a b t) -> defined e t /\ (always_defined a = true \/ defined e b).
Proof. unfold keeping; destruct always_defined; simpl; tauto. Qed.

Lemma specialise_ok M start table (N := with_sequences M start table) t : forall f depth e e',
  (forall k, @value M e (f k) = e' k) -> (forall k, e (depth + k)%nat = start k) ->
  @value M e (specialise table f depth t) = @value N e' t /\
  (@defined M e (specialise table f depth t) -> @defined N e' t).
Proof.
  induction t; intros f depth e e' H Out; cbn [specialise]; try (now split; simpl).
  - simpl; destruct (IHt _ _ _ _ H Out) as [-> ?]; tauto.
  - simpl; destruct (IHt1 _ _ _ _ H Out) as [-> ?], (IHt2 _ _ _ _ H Out) as [-> ?].
    split; [now destruct op | tauto].
  - destruct (IHt1 _ _ _ _ H Out) as [A ?], (IHt2 _ _ _ _ H Out) as [B ?],
      (IHt3 _ _ _ _ H Out) as [C ?], (IHt4 _ _ _ _ H Out) as [D ?]; clear IHt1 IHt2 IHt3 IHt4.
    destruct op as [o|name]; [simpl; rewrite A, B, C, D; tauto|].
    cbn [value apply4 sequence N with_sequences]; fold N; destruct (value_for table name); split.
    + rewrite !keeping_value; apply substitute_ok; intros [|[|[|[|k]]]]; simpl; auto.
    + intros [[[[_ ?]%keeping_defined ?]%keeping_defined ?]%keeping_defined ?]%keeping_defined.
      cbn [defined]; intuition auto using always_defined_ok.
    + simpl; now rewrite A, B, C, D.
    + simpl; tauto.
  - simpl; destruct (IHt1 _ _ _ _ H Out) as [-> ?], (IHt2 _ _ _ _ H Out) as [-> ?].
    pose proof (fun j => IHt3 _ (S depth) (push j e) _ (@under_binder_ok M f e e' j H) Out) as C.
    rewrite (functional_extensionality _ _ (fun j => proj1 (C j))); split; [easy|].
    intros (? & ? & ? & ?); conjuncts; auto; intros; apply C; auto.
Qed.

Section Specialised.
Variables (M : model) (e : nat -> R) (values : list (term * term)) (table : sequence_values).
Let N := with_sequences M e table.
Let e' x := @value M e (given values x).
Let Put t := specialise_ok M e table t (given values) 0 e e' (fun _ => eq_refl) (fun _ => eq_refl).

Lemma true_specialised r :
  @true_at M e (both (specialise table (given values) 0) r) <-> @true_at N e' r.
Proof. unfold true_at; simpl; now rewrite !(proj1 (Put _)). Qed.

Lemma meets_specialised s : @meets M e (specialised values table s) -> @meets N e' s.
Proof.
  unfold meets; rewrite !all_Forall.
  replace (premises (specialised _ _ s)) with
    (map (both (specialise table (given values) 0)) (premises s))
    by (unfold premises; simpl; now rewrite map_app, !map_map).
  rewrite Forall_map; apply Forall_impl; intros r [[] ?%true_specialised].
  split; [split; now apply Put | easy].
Qed.
End Specialised.

Lemma specialised_ok {M : model} values table s :
  (forall N, @usable N s) -> @usable M (specialised values table s).
Proof.
  intros U e H%meets_specialised%U; rewrite all_Forall in *; apply Forall_map.
  eapply Forall_impl; [|exact H]; intro; apply true_specialised.
Qed.
