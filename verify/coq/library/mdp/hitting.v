(** * A potential bounds a hitting time *)

Require Import Reals Lra Lia Arith Wf_nat Classical_Prop.
From JaoVerify Require Import statement totals.
Open Scope R_scope.

Lemma finite_choice n (P : nat -> nat -> Prop) :
  (forall s, (s < n)%nat -> exists a, P s a) -> exists f, forall s, (s < n)%nat -> P s (f s).
Proof.
  induction n as [|n IH]; intro H; [now exists (fun s => s)|].
  destruct IH as [f F], (H n) as [a A]; auto; exists (fun s => if s =? n then a else f s).
  intros s ?; destruct (Nat.eqb_spec s n) as [->|]; [easy | apply F; lia].
Qed.

(* For each s, the least number of steps that is enough. *)
Lemma least_steps n most (enough : nat -> nat -> Prop) :
  (forall s, (s < n)%nat -> enough s most) -> exists steps, forall s, (s < n)%nat ->
    enough s (steps s) /\ forall k, enough s k -> (steps s <= k)%nat.
Proof.
  intro H; apply (finite_choice n (fun s j => enough s j /\ forall k, enough s k -> (j <= k)%nat)).
  intros s S; destruct (dec_inh_nat_subset_has_unique_least_element (enough s)) as (j & ? & _);
    eauto using classic.
Qed.

Section Hitting.
  Variables (states actions : nat) (M : mdp).
  Hypothesis Mdp : is_mdp states actions M.

  Definition off (target : nat) (V : nat -> R) (s : nat) : R := if s =? target then 0 else V s.

  (* Action a lowers V by at least 1 on average, where V counts as 0 at the target. *)
  Definition descends (target : nat) (V : nat -> R) (s a : nat) : Prop :=
    1 + mean states M s a (fun _ t => off target V t) <= V s.

  Theorem potential_bounds_wait policy target V :
    (forall s, (s < states)%nat -> s <> target ->
      0 <= V s /\ (policy s < actions)%nat /\ descends target V s (policy s)) ->
    forall n s, (s < states)%nat -> wait states M policy target n s <= off target V s.
  Proof.
    intros H n; induction n as [|n IH]; intros s S; cbn [wait]; unfold off;
      destruct (Nat.eqb_spec s target) as [|Away]; try lra;
        destruct (H s S Away) as (? & ? & Step); [easy|].
    refine (Rle_trans _ _ _ _ Step); apply Rplus_le_compat_l, (mean_le _ actions); auto.
  Qed.

  Corollary diameter_by_potentials D : (0 < actions)%nat -> 0 <= D ->
    (forall target, (target < states)%nat -> exists V, forall s, (s < states)%nat -> s <> target ->
      0 <= V s <= D /\ exists a, (a < actions)%nat /\ descends target V s a) ->
    diameter_at_most states actions M D.
  Proof.
    intros ? ? H target [V Potential]%H.
    destruct (finite_choice states (fun s a => (a < actions)%nat /\ (s <> target -> descends target V s a)))
      as [policy Policy].
    { intros s S; destruct (Nat.eq_dec s target) as [|Away]; [now exists O|].
      destruct (Potential s S Away) as (_ & a & ?); now exists a. }
    exists policy; intros s S; split; [now apply Policy | intro n].
    eapply Rle_trans; [apply (potential_bounds_wait _ _ V); [|easy]|].
    - intros t T Away; destruct (Potential t T Away), (Policy t T); tauto.
    - unfold off; destruct (Nat.eqb_spec s target); [easy | now apply Potential].
  Qed.
End Hitting.

Lemma off_below target V s : 0 <= V s -> off target V s <= V s.
Proof. unfold off; destruct (s =? target); lra. Qed.

Lemma off_target target V : off target V target = 0.
Proof. unfold off; now rewrite Nat.eqb_refl. Qed.

Lemma diameter_weaken states actions M D D' :
  diameter_at_most states actions M D -> D <= D' -> diameter_at_most states actions M D'.
Proof.
  intros H ? target [policy P]%H; exists policy; intros s [? W]%P.
  split; [easy | intro n; specialize (W n); lra].
Qed.
