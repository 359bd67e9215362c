(** * Notation for certificates, and the way from terms to plain statements about reals *)

Require Import Arith ZArith Reals QArith Lra Bool String List.
From JaoVerify Require Import meaning numbers ranges terms general rules checker.
Import ListNotations.
Open Scope R_scope.

Definition numeral (z : Z) := Num (z # 1).
Definition digits t := match t with Num (z # 1) => Some z | _ => None end.
Definition number_of t := match t with Var x => x | _ => O end.
Definition Over op index low high body :=
  let j := number_of index in
  Big op j low high (rename (fun k => if (k =? j)%nat then O else S k) body).
(* The value of a sequence, as a term in its arguments. *)
Definition Taking (arguments : list term) :=
  let fix place arguments (first k : nat) :=
    match arguments with
    | [] => (4 + k)%nat
    | x :: rest => if (k =? number_of x)%nat then first else place rest (S first) k
    end in
  rename (place arguments O).

Declare Scope term_scope.
Number Notation term numeral digits : term_scope.
Infix "+" := (Bin Add) : term_scope.
Notation "a - b" := (Bin Add a (Un Neg b)) : term_scope.
Notation "a +: b" := (Bin Run a b) (at level 50, left associativity) : term_scope.
Notation "a -: b" := (Bin Run a (Un Neg b)) (at level 50, left associativity) : term_scope.
Notation "- a" := (Un Neg a) : term_scope.
Infix "*" := (Bin Mul) : term_scope.
Infix "/" := (Bin Div) : term_scope.
Infix "^" := (Bin Pow) : term_scope.
Notation "a < b" := (Rel a Less b) : term_scope.
Notation "a <= b" := (Rel a AtMost b) : term_scope.
Notation "a = b" := (Rel a Equal b) : term_scope.
Notation "a >= b" := (Rel a AtLeast b) : term_scope.
Notation "a > b" := (Rel a Greater b) : term_scope.
Notation "a <> b" := (Rel a Unequal b) : term_scope.

Definition all_whole (wholes : list (R -> R -> R)) :=
  Forall (fun f => forall a b, integer (f a b)) wholes.
Definition entry (table : list (R -> R -> R)) name :=
  nth (pred (Pos.to_nat name)) table (fun _ _ => 0).

Lemma entry_whole wholes : all_whole wholes -> forall name a b, integer (entry wholes name a b).
Proof.
  intros W name; unfold entry; generalize (pred (Pos.to_nat name)).
  induction W; intros []; simpl; auto using integer_IZR.
Qed.

Definition model_of reals wholes (W : all_whole wholes) sequences : model :=
  Build_model (fun whole => entry (if whole then wholes else reals)) (entry_whole wholes W)
    (fun name => nth (pred (Pos.to_nat name)) sequences (fun _ _ _ _ => 0)).
Definition no_model := model_of [] [] (Forall_nil _) [].
Definition point (values : list R) k := nth k values 0.

Section Reading.
Context {M : model}.

(* That t is above 0, with its quantifiers and guards as Coq's own. *)
Fixpoint reading e t : Prop :=
  match t with
  | Big op _ a b body =>
      match general (above_zero t) with
      | Some (true, _) => forall j, integer j -> reading (push j e) body
      | Some (false, _) => forall j, reading (push j e) body
      | None => holds e (above_zero t)
      end
  | Quad (If o) a b c d =>
      if alike d one then sides_defined e (Rel a o b) /\ (true_at e (Rel a o b) -> reading e c)
      else holds e (if alike c one && alike d zero then Rel a o b else above_zero t)
  | _ => holds e (above_zero t)
  end.

Definition reads e r :=
  if same_relation r (above_zero (lhs r)) then reading e (lhs r) else holds e r.

Lemma reading_ok t : forall e, reading e t <-> holds e (above_zero t).
Proof.
  induction t as [| | | | |[o|] a _ b _ c IH d _|op i a _ b _ c IH]; intro e; cbn [reading]; try easy.
  - destruct (alike d one) eqn:D; [apply alike_eq in D as -> | destruct (_ && _) eqn:E; [|easy]].
    + rewrite holds_choice, IH; pose proof (holds_one e); tauto.
    + apply andb_prop in E as [->%alike_eq ->%alike_eq]; now rewrite holds_test.
  - destruct general as [[w body]|] eqn:G; [rewrite (general_ok e _ _ _ G) | easy].
    assert (body = c) as -> by (simpl in G; branches; congruence).
    destruct w; setoid_rewrite IH; split; auto; intros H j; now apply H.
Qed.

Lemma reads_ok e rs : all (map (holds e) rs) <-> all (map (reads e) rs).
Proof.
  induction rs as [|r]; [easy|]; simpl; unfold reads at 1; destruct same_relation eqn:E; [|tauto].
  rewrite reading_ok, <- (same_relation_eq _ _ E); tauto.
Qed.

Lemma proves_plainly s : proves s ->
  forall e, all (map (reads e) (premises s)) -> all (map (reads e) (claims s)).
Proof. intros P e; rewrite <- !reads_ok; apply P. Qed.
End Reading.

(* The first branch evaluates once. The second is only there to name the line. *)
Ltac no_fault := tryif abstract (vm_cast_no_check (@eq_refl (option string) None)) then idtac else
  (vm_compute; lazymatch goal with |- Some ?label = _ => fail "this does not follow:" label end).

Ltac each_listed := repeat apply Forall_cons; try apply Forall_nil; cbn [snd].

(* Unfolds everything but the operations on reals. *)
Ltac spell_out := cbv - [Rplus Rmult Ropp Rinv IZR Rlt Rle Rgt Rge not sqrt ln exp PI Rabs Rmin Rmax
  log2 floor ceil kl power power_defined kl_defined sum product maximum minimum series converges
  iterate indicator] in *; unpack.

Ltac stated := match goal with H : ?Q |- ?P => constr_eq P Q; exact H end.

(* Puts j for the first index of each general hypothesis. *)
Ltac at_index j := try match goal with H : ?T |- _ =>
  lazymatch T with forall _ : R, _ => idtac end; lazymatch type of T with Prop => idtac end;
  generalize (H j); clear H; at_index j; intro end.

Ltac discharge := unpack; repeat match goal with H : ?P -> _ |- _ =>
  lazymatch type of P with Prop => idtac end;
  let K := fresh in assert (K : P) by (conjuncts; exact I || stated);
  specialize (H K); clear K; unpack end.

(* Each part of the goal is a hypothesis to the letter, or is a plain fact about a literal. *)
Ltac settle := conjuncts; lazymatch goal with
  | |- True => exact I
  | |- forall _ : R, _ => first [stated | let j := fresh "j" in intro j; at_index j; discharge; settle]
  | |- _ -> _ => intro; discharge; settle
  | |- ?P => first [stated | apply integer_IZR
      | now apply power_defined_natural | repeat match goal with H : _ |- _ => clear H end; lra
      | fail 1 "this is not what the last step or the fact gives:" P]
  end.

Ltac restates fact := let e := fresh "e" in let K := fresh "K" in let H := fresh "H" in
  intros e H; apply reads_ok in H; pose proof (fact e) as K; spell_out;
  split; [apply K; clear K; settle | exact I].

Ltac concludes proved values := let K := fresh "K" in
  pose proof (proves_plainly _ proved values) as K; clear proved; spell_out;
  lazymatch type of K with ?P -> _ => let H := fresh in assert (H : P) by (clear K; settle); apply K in H end;
  clear K; unpack; settle.
