(** * One learner in two MDPs: the relative entropy of the laws of the history, and what it bounds *)

Require Import Reals Lra Arith List.
From JaoVerify Require Import numbers statement totals divergence history.
Open Scope R_scope.

Lemma positive_factors x y : 0 <= x -> 0 < x * y -> 0 < x /\ 0 < y.
Proof. intros [|<-] ?; [split|]; nra. Qed.

Section TwoMdps.
  Variables (states actions : nat) (M0 M1 : mdp) (L : learner) (start : nat).
  Notation expect0 := (expect states actions M0 L start).
  Notation expect1 := (expect states actions M1 L start).

  Definition history_divergence (n : nat) : R :=
    relative_entropy (moments states actions n) (law M0 L start) (law M1 L start).

  Definition row_divergence (s a : nat) : R :=
    mean states M0 s a (fun r t => ln (M0 s a r t / M1 s a r t)).

  Record comparable : Prop := {
    first_run : is_run states actions M0 L start;
    second_run : is_run states actions M1 L start;
    rows_covered : forall s a r t,
      (s < states)%nat -> (a < actions)%nat -> 0 < M0 s a r t -> 0 < M1 s a r t }.

  Hypothesis Both : comparable.
  Let Run0 := first_run Both.
  Let Run1 := second_run Both.

  Lemma reach_covered h : fits states actions h ->
    forall t, 0 < reach M0 L start h t -> 0 < reach M1 L start h t.
  Proof.
    induction 1 as [|[[s a] r] h [] Fits IH]; intro t; simpl; [easy|].
    pose proof (reach_nonnegative Run0 h Fits s).
    intros [[]%positive_factors ?]%positive_factors; auto.
    - repeat apply Rmult_lt_0_compat; auto; now apply Both.
    - apply Rmult_le_pos; [easy | apply Run0].
  Qed.

  Lemma possible_factors x : possible states actions M0 L start x ->
    0 < reach M0 L start (past x) (state x) /\ 0 < reach M1 L start (past x) (state x) /\
    0 < L (past x) (state x) (action x).
  Proof.
    intros (_ & _ & Fits & []%positive_factors); [auto using reach_covered|].
    now apply (reach_nonnegative Run0).
  Qed.

  Lemma law_covered n x :
    In x (moments states actions n) -> 0 < law M0 L start x -> 0 < law M1 L start x.
  Proof. intros ?%in_moments ?; apply Rmult_lt_0_compat; now apply possible_factors. Qed.

  (* The learner's probabilities cancel, so only the rows of the two MDPs count. *)
  Theorem chain_rule n : history_divergence n =
    total n (fun j => expect0 j (fun x => row_divergence (state x) (action x))).
  Proof.
    pose (evidence h s := ln (reach M0 L start h s / reach M1 L start h s)).
    transitivity (expect0 n (before evidence)).
    { apply (expect_ext Run0); intros x ?%possible_factors.
      unfold before, evidence, law; f_equal; field; lra. }
    rewrite (accumulate Run0 _ (fun x => row_divergence (state x) (action x))).
    { unfold evidence; simpl; rewrite Nat.eqb_refl, ln_div; simpl; lra. }
    intros x X; pose proof (possible_factors x X); destruct X as (S & A & _).
    pose proof (run_mdp Run0) as Mdp.
    rewrite <- (mean_constant _ _ _ _ _ Mdp S A (before evidence x)); unfold row_divergence.
    rewrite <- mean_plus; apply (mean_ext _ _ _ _ _ Mdp S A); intros r t _ Row.
    pose proof (rows_covered Both _ _ _ _ S A Row); unfold before, evidence; simpl.
    rewrite <- ln_mult by (apply Rdiv_lt_0_compat; lra); f_equal; field; lra.
  Qed.

  Theorem history_change_of_measure n phi : (forall x, 0 < phi x) ->
    history_divergence n >= expect0 n (fun x => ln (phi x)) + 1 - expect1 n phi.
  Proof. apply change_of_measure; auto using law_is_distribution; apply law_covered. Qed.

  Theorem history_pinsker n f B : 0 <= B -> (forall x, length (past x) = n -> 0 <= f x <= B) ->
    expect1 n f - expect0 n f <= B * sqrt (history_divergence n / 2).
  Proof.
    intros ? Range; apply pinsker; auto using law_is_distribution; [apply law_covered|].
    intros x ?%in_moments; now apply Range.
  Qed.

  (* Change of measure with phi = a on the event, and b off it. *)
  Corollary event_change_of_measure n event a b : a > 0 -> b > 0 ->
    let P0 := probability states actions M0 L start n event in
    let P1 := probability states actions M1 L start n event in
    history_divergence n >= P0 * ln a + (1 - P0) * ln b + 1 - a * P1 - b * (1 - P1).
  Proof.
    intros A B; pose (on x := one (event x)).
    pose proof (history_change_of_measure n (fun x => if event x then a else b)) as H.
    rewrite (expect_affine Run0 _ _ (ln b) (ln a) on (- ln b) on),
      (expect_affine Run1 _ _ b a on (- b) on) in H
      by (intros; unfold on; destruct event; simpl; ring).
    lapply H; [unfold probability, on; simpl; lra | intro; now destruct event].
  Qed.
End TwoMdps.

Arguments chain_rule {states actions M0 M1 L start}.
Arguments history_change_of_measure {states actions M0 M1 L start}.
