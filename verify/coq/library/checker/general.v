(** * General relations, and the parts of a term *)

Require Import Reals Lra Bool List.
From JaoVerify Require Import meaning numbers ranges terms.
Import ListNotations.
Open Scope R_scope.

(* The guards and the body of what stands under a quantifier. *)
Fixpoint guarded t : list relation * relation :=
  match t with
  | Quad (If o) a b c d =>
      if alike d one then (Rel a o b :: fst (guarded c), snd (guarded c))
      else ([], if alike c one && alike d zero then Rel a o b else above_zero t)
  | _ => ([], above_zero t)
  end.

(* Whether its index is an integer, and what stands under its quantifier. *)
Definition general r : option (bool * term) :=
  match r with
  | Rel (Big ((All | AllReal) as op) _ a b body) Greater z =>
      if alike a zero && alike b zero && alike z zero
      then Some (match op with All => true | _ => false end, body) else None
  | _ => None
  end.

Fixpoint parts t : list term :=
  t :: match t with
       | Un _ a => parts a
       | Quad (Entry _) a b c d => parts a ++ parts b ++ parts c ++ parts d
       | Bin _ a b | Quad _ a b _ _ | Big _ _ a b _ => parts a ++ parts b
       | _ => []
       end.

Definition successor t :=
  match t with
  | Bin Add (Bin Run _ _) _ => Bin Add t one
  | Bin Add n m => if alike m (Un Neg one) then n else Bin Add t one
  | _ => Bin Add t one
  end.

Definition in_range index low high :=
  [Rel low AtMost index; Rel index Less (successor high); Rel index AtMost high].

Section General.
Context {M : model}.

Lemma parts_defined e t : defined e t -> Forall (defined e) (parts t).
Proof.
  induction t as [| | | | |[]|]; intro D; constructor; auto; simpl in D; unpack;
    rewrite ?Forall_app; auto 6.
Qed.

Lemma successor_ok e t : defined e t -> defined e (successor t) /\ value e (successor t) = value e t + 1.
Proof.
  assert (Either : successor t = Bin Add t one \/ t = minus (successor t) one).
  { destruct t as [| | | |[] a b| |]; auto; destruct a as [| | | |[]| |]; simpl; auto;
      destruct alike eqn:E; auto; apply alike_eq in E as ->; auto. }
  destruct Either as [->|E]; [easy|]; revert E; generalize (successor t); intros ? -> [].
  split; [easy | cbn; ring].
Qed.

Lemma in_range_ok e p a b : defined e p -> defined e a -> defined e b ->
  value e a <= value e p <= value e b -> Forall (holds e) (in_range p a b).
Proof.
  intros P A B ?; destruct (successor_ok e b B); repeat apply Forall_cons; auto;
    (split; [easy|]); unfold true_at; simpl; lra.
Qed.

Lemma holds_choice e o a b c d : holds e (above_zero (Quad (If o) a b c d)) <->
  sides_defined e (Rel a o b) /\ (true_at e (Rel a o b) -> holds e (above_zero c)) /\
  (~ true_at e (Rel a o b) -> holds e (above_zero d)).
Proof. unfold holds, sides_defined, true_at; simpl; destruct either; tauto. Qed.

Lemma holds_one e : holds e (above_zero one).
Proof. split; [easy | apply Rlt_0_1]. Qed.

Lemma holds_test e o a b : holds e (above_zero (Quad (If o) a b one zero)) <-> holds e (Rel a o b).
Proof.
  rewrite holds_choice; pose proof (holds_one e).
  assert (~ holds e (above_zero zero)) by (intros [_ Z]; now apply Rlt_irrefl in Z).
  unfold holds at 3; destruct (either (true_at e (Rel a o b))); tauto.
Qed.

Lemma guarded_ok e t :
  (holds e (above_zero t) -> Forall (fun g => sides_defined e g -> true_at e g) (fst (guarded t)) ->
    holds e (snd (guarded t))) /\
  (Forall (sides_defined e) (fst (guarded t)) ->
    ((Forall (holds e) (fst (guarded t)) -> holds e (snd (guarded t))) -> holds e (above_zero t)) /\
    ((Forall (holds e) (fst (guarded t)) -> sides_defined e (snd (guarded t))) -> defined e t)).
Proof.
  induction t as [| | | | |[o|] a _ b _ c IH d _|]; cbn [guarded];
    try (destruct (alike d one) eqn:D; [apply alike_eq in D as -> | destruct (_ && _) eqn:E]);
    cbn [fst snd]; try (split; [auto | intros _; split; intro H; now apply H]; fail).
  - rewrite holds_choice, !Forall_cons_iff; pose proof (holds_one e).
    change (defined e (Quad _ _ _ _ _)) with (defined e a /\ defined e b /\
      (true_at e (Rel a o b) -> defined e c) /\ (~ true_at e (Rel a o b) -> True)).
    change (holds e (Rel a o b)) with (sides_defined e (Rel a o b) /\ true_at e (Rel a o b)).
    change (sides_defined e (Rel a o b)) with (defined e a /\ defined e b).
    destruct IH as [Use Show]; split; [tauto|]; intros [? []%Show]; tauto.
  - apply andb_prop in E as [->%alike_eq ->%alike_eq]; rewrite holds_test; split; auto.
    intros _; split; auto; intros []; simpl; auto.
Qed.

Lemma general_ok e r w body : general r = Some (w, body) ->
  holds e r <-> forall j, (w = true -> integer j) -> holds (push j e) (above_zero body).
Proof.
  unfold general; intro; branches;
    repeat match goal with E : alike _ _ = true |- _ => apply alike_eq in E as -> end;
    match goal with E : (_, _) = _ |- _ => injection E as <- <- end;
    unfold holds, sides_defined, true_at; cbn; rewrite indicator_true;
    (split; [intros [[(_ & _ & _ & D) _] T] j W; auto 6 | intro H; conjuncts; auto; intros; now apply H]).
Qed.

Lemma general_at e r w body p : general r = Some (w, body) -> holds e r -> defined e p ->
  (w = true -> integer (value e p)) ->
  Forall (fun g => sides_defined e g -> true_at e g) (fst (guarded (body_at p body))) ->
  holds e (snd (guarded (body_at p body))).
Proof.
  intros G H D W; apply guarded_ok, (holds_above_zero _ _ _ _ (agree_body e p body D)).
  now apply (general_ok e r w).
Qed.
End General.
