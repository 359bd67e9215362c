(** * What theory last-arm adds to theory jao *)

Require Import Reals Lra.
From JaoVerify Require Import meaning totals history chain_rule experiment one_sided symbols.
From JaoVerify Require Export jao.
Open Scope R_scope.

Section Facts.
  Variable C : context.

  Definition the_U i n := Pr C (planted_at C (index i)) (index n) (lifted_by C (index i)).
  Definition the_U0 i n := Pr C (unplanted C) (index n) (lifted_by C (index i)).
  Definition the_P i n := the_Q C i n + the_U i n.
  Definition the_P0 i n := the_Q0 C i n + the_U0 i n.

  Hypothesis Sound : sound C.
  Let Low := arms_are_low C.

  Lemma cited_last_arm_1 i : is_index C i -> the_U i 0 = 0.
  Proof. unfold the_U; naturals; now apply lifted_first. Qed.

  Lemma cited_last_arm_2 i n : is_index C i -> is_round n ->
    the_U i (n + 1) = (1 - the_delta C) * the_U i n + (the_delta C + the_eps C) * the_Q C i n.
  Proof. unfold the_U; naturals; now apply lifted_step. Qed.

  Lemma cited_last_arm_3 i n : is_index C i -> the_U i n <= 1.
  Proof. unfold the_U; naturals; now apply probability_range, planted_run. Qed.

  Lemma cited_disjoint_credit_1 n : sum 0 (the_m C - 1) (fun i => the_P0 i n) <= 1.
  Proof.
    unfold the_P0, the_U0; naturals; refine (Rle_trans _ _ _ _ (disjoint_credit C Sound (index n))).
    apply total_le; right; apply credit_splits; auto using unplanted_run.
  Qed.

  Lemma cited_change_of_measure_credit_1 i n a b : is_index C i -> a > 0 -> b > 0 ->
    the_KL C i n >= the_P0 i n * ln a + (1 - the_P0 i n) * ln b + 1 - a * the_P i n - b * (1 - the_P i n).
  Proof.
    unfold the_P, the_P0, the_U, the_U0; naturals; rewrite !credit_splits
      by auto using unplanted_run, planted_run.
    apply event_change_of_measure; auto using plantings_comparable.
  Qed.
End Facts.
