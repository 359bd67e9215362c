(** * Relative entropy on a finite set: change of measure, and Pinsker's inequality *)

Require Import Reals Lra List.
From JaoVerify Require Import numbers totals.
Open Scope R_scope.

(* The difference falls until t = 1, where it is 0, and then rises. *)
Lemma ln_above_fraction t : 0 < t -> (t - 1) * (5 * t + 1) / (2 * t * (t + 2)) <= ln t.
Proof.
  pose (gap u := ln u - (u - 1) * (5 * u + 1) / (2 * u * (u + 2))).
  pose (weight u := Rsqr ((u - 1) / (u * (u + 2)))).
  assert (Slope : forall u, 0 < u -> derivable_pt_lim gap u ((u - 1) * weight u)).
  { intros u U; eassert (D : derivable_pt_lim gap u _).
    { apply (derivable_pt_lim_minus ln); [now apply derivable_pt_lim_ln|].
      apply derivable_pt_lim_div; [| |nra];
        repeat first [ apply derivable_pt_lim_const | apply derivable_pt_lim_id
          | apply derivable_pt_lim_mult | apply derivable_pt_lim_minus | apply derivable_pt_lim_plus ]. }
    refine (eq_ind _ _ D _ _); unfold weight, Rsqr; field; lra. }
  assert (Weight : forall u, 0 <= weight u) by (intro; apply Rle_0_sqr).
  assert (gap 1 = 0) by (unfold gap; rewrite ln_1; field).
  intro; enough (0 <= gap t) by (unfold gap in *; lra).
  destruct (Rtotal_order t 1) as [Side | [-> | Side]]; [|lra|];
    destruct (MVT_cor2 gap (fun u => (u - 1) * weight u) _ _ Side) as (u & E & U);
    try (intros; apply Slope; lra); specialize (Weight u).
  - assert (0 <= (1 - u) * weight u * (1 - t)) by (repeat (easy || apply Rmult_le_pos); lra); lra.
  - assert (0 <= (u - 1) * weight u * (t - 1)) by (repeat (easy || apply Rmult_le_pos); lra); lra.
Qed.

Lemma entropy_above_quadratic p q slope : 0 <= p -> 0 <= q -> (0 < p -> 0 < q) ->
  slope * (q - p) - slope * slope * (p + 2 * q) / 6 <= p * ln (p / q) - p + q.
Proof.
  intros [P | <-] Q Covers.
  - specialize (Covers P); assert (Ratio : 0 < p / q) by now apply Rdiv_lt_0_compat.
    pose proof (Rmult_le_compat_l p _ _ (Rlt_le _ _ P) (ln_above_fraction _ Ratio)) as Log.
    assert (Square : 0 <= Rsqr (3 * (q - p) - slope * (p + 2 * q)) * / (6 * (p + 2 * q))).
    { apply Rmult_le_pos; [apply Rle_0_sqr | left; apply Rinv_0_lt_compat; lra]. }
    apply (Rplus_le_compat _ _ _ _ Log), Rle_minus in Square; apply Rminus_le.
    refine (eq_ind _ (fun x => x <= 0) Square _ _); unfold Rsqr; field; lra.
  - pose proof (Rmult_le_pos _ _ Q (Rle_0_sqr (slope - 3 / 2))); unfold Rsqr in *; lra.
Qed.

Section Divergence.
  Context {X : Type}.
  Variables (points : list X) (p q : X -> R).

  Definition is_distribution (law : X -> R) : Prop :=
    (forall x, In x points -> 0 <= law x) /\ sum_over points law = 1.

  Definition average (law f : X -> R) : R := sum_over points (fun x => law x * f x).

  Definition relative_entropy : R := average p (fun x => ln (p x / q x)).

  Hypotheses (P : is_distribution p) (Q : is_distribution q).
  Hypothesis Covers : forall x, In x points -> 0 < p x -> 0 < q x.

  Theorem change_of_measure phi : (forall x, 0 < phi x) ->
    relative_entropy >= average p (fun x => ln (phi x)) + 1 - average q phi.
  Proof.
    intro Phi; rewrite <- (proj2 P).
    enough (average p (fun x => ln (phi x)) + sum_over points p <= relative_entropy + average q phi) by lra.
    unfold relative_entropy, average; rewrite <- !sum_over_plus; apply sum_over_le; intros x I.
    specialize (Phi x); destruct (proj1 P x I) as [Px | <-]; [|pose proof (proj1 Q x I); nra].
    pose proof (Covers x I Px) as Qx; assert (Ratio : 0 < p x / q x) by now apply Rdiv_lt_0_compat.
    pose proof (ln_tangent _ (Rdiv_lt_0_compat _ _ Phi Ratio)) as Tangent.
    rewrite ln_div in Tangent by easy; apply (Rmult_le_compat_l (p x)) in Tangent; [|lra].
    replace (p x * (phi x / _ - 1)) with (q x * phi x - p x) in Tangent by (field; lra); lra.
  Qed.

  Lemma tilted f B c : (forall x, In x points -> 0 <= f x <= B) ->
    c * (average q f - average p f) - c * c * B * B / 8 <= relative_entropy.
  Proof.
    intro Range; pose (k := c * c * B * B / 24).
    assert (Sum : sum_over points (fun x => c * (q x * f x) + - c * (p x * f x)
        + (c * B / 2 - k + 1) * p x + (- c * B / 2 - 2 * k - 1) * q x) <= relative_entropy).
    { apply sum_over_le; intros x I; specialize (Range x I).
      pose proof (proj1 P x I) as Px; pose proof (proj1 Q x I) as Qx.
      pose proof (entropy_above_quadratic _ _ (c * (f x - B / 2)) Px Qx (Covers x I)).
      assert (0 <= Rsqr c * (f x * (B - f x)) * (p x + 2 * q x)).
      { apply Rmult_le_pos; [apply Rmult_le_pos; [apply Rle_0_sqr | apply Rmult_le_pos]|]; lra. }
      unfold k, Rsqr in *; lra. }
    rewrite !sum_over_plus, !sum_over_scale, (proj2 P), (proj2 Q) in Sum; unfold average, k in *; lra.
  Qed.

  Theorem pinsker f B : 0 <= B -> (forall x, In x points -> 0 <= f x <= B) ->
    average q f - average p f <= B * sqrt (relative_entropy / 2).
  Proof.
    intros [Positive | <-] Range.
    - set (gap := average q f - average p f).
      pose proof (tilted f B (4 * gap / (B * B)) Range) as Bound; fold gap in Bound.
      replace (_ - _) with (2 * Rsqr (gap / B)) in Bound by (unfold Rsqr; field; lra).
      replace gap with (B * (gap / B)) by (field; lra); apply Rmult_le_compat_l; [lra|].
      apply (Rle_trans _ _ _ (Rle_abs _)); rewrite <- sqrt_Rsqr_abs; apply sqrt_le_1_alt; lra.
    - enough (average q f <= average p f) by lra; apply sum_over_le; intros x I%Range.
      replace (f x) with 0; lra.
  Qed.
End Divergence.
