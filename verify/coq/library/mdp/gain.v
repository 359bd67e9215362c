(** * The gain of a stationary policy *)

Require Import Reals Lra Lia Arith List.
From JaoVerify Require Import statement totals.
Open Scope R_scope.

Definition following (policy : nat -> nat) : learner := fun _ s a => one (a =? policy s).

Lemma following_is_learner actions policy :
  (forall s, (policy s < actions)%nat) -> is_learner actions (following policy).
Proof.
  intros P h s; split; [intro; apply one_range|].
  rewrite <- (total_pick actions (policy s) (fun _ => 1)) by easy.
  apply total_ext; intros; unfold following; ring.
Qed.

Lemma average_converges (u : nat -> R) g B :
  (forall T, - B <= u T - INR T * g <= B) -> Un_cv (fun T => u T / INR T) g.
Proof.
  intros Near e E; destruct (archimed (Rabs (B / e))) as [Large _].
  pose proof (Rle_abs (B / e)); pose proof (Rabs_pos (B / e)).
  destruct (IZN (up (Rabs (B / e)))) as [n N]; [apply le_IZR; lra|].
  rewrite N, <- INR_IZR_INZ in Large; exists (S n); intros T Late.
  pose proof (lt_INR n T Late); pose proof (pos_INR n); specialize (Near T).
  assert (Scaled : (u T / INR T - g) * INR T = u T - INR T * g) by (field; lra).
  assert (B < e * INR T) by (replace B with (e * (B / e)) by (field; lra); nra).
  apply Rabs_def1; apply (Rmult_lt_reg_r (INR T)); lra.
Qed.

Section Gain.
  Variables (states actions : nat) (M : mdp) (policy : nat -> nat).
  Variables (inside : nat -> Prop) (bias : nat -> R) (g B : R).
  Hypotheses (Mdp : is_mdp states actions M) (Policy : forall s, (policy s < actions)%nat).

  (* The policy never leaves a set of states, on which g and a bounded bias solve Poisson's equation. *)
  Hypothesis Poisson : forall s, inside s ->
    (s < states)%nat /\ - B <= bias s <= B /\ (forall r t, 0 < M s (policy s) r t -> inside t) /\
    mean states M s (policy s) (fun r t => INR r + bias t) = g + bias s.

  Lemma reward_near_gain T : forall h s, inside s ->
    - B <= reward states actions M (following policy) T h s - INR T * g - bias s <= B.
  Proof.
    induction T as [|T IH]; intros h s (S & ? & Stays & Equation)%Poisson; [simpl; lra|].
    rewrite S_INR; cbn [reward]; unfold following at 1 3; rewrite total_pick by easy.
    set (rest := mean _ _ _ _ _).
    assert (Shifted : forall c,
      g + bias s + c = mean states M s (policy s) (fun r t => INR r + bias t + c)).
    { intro; now rewrite mean_plus, Equation, (mean_constant _ actions). }
    enough (g + bias s + (INR T * g - B) <= rest <= g + bias s + (INR T * g + B)) by lra.
    rewrite !Shifted; split; apply (mean_le _ actions); auto; intros r t _ I%Stays;
      specialize (IH ((s, policy s, r) :: h) t I); lra.
  Qed.

  Theorem stationary_gain s : inside s -> attains states actions M g.
  Proof.
    intro I; destruct (Poisson s I) as (? & ? & _); exists (following policy), s.
    split; [now apply following_is_learner | split; [easy|]].
    apply (average_converges _ _ (2 * B)); intro T; pose proof (reward_near_gain T nil s I); lra.
  Qed.
End Gain.
