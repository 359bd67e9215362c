(** * The statement is not empty: a gadget and a learner that meet its hypotheses *)

Require Import Reals Lra Lia Arith List.
From JaoVerify Require Import statement totals walks tree.
Open Scope R_scope.

Definition uniform (actions : nat) : learner := fun _ _ _ => / INR actions.

Lemma uniform_is_learner actions : (0 < actions)%nat -> is_learner actions (uniform actions).
Proof.
  intros Some%lt_0_INR h s; unfold uniform; split; [left; now apply Rinv_0_lt_compat|].
  rewrite total_constant; field; lra.
Qed.

(* Five copies with four arms each, at the corner of the default regime. *)
Example corner_has_regret kappa c : arms_bound 20 (1 / 3) 16 kappa c ->
  exists arm, In arm (tree_arms 5 4) /\ regret_at_least 10 9
    (planted Nat.odd tree_up tree_down (tree_nav 5 4) (1 / 3) (kappa * sqrt (1 / 3 * INR 20 / INR 960)) arm)
    (uniform 9) 960 0 (c * sqrt (INR 20 * INR 960 / (1 / 3))).
Proof.
  assert (Wide : (0 < 4)%nat) by lia.
  intro Bound; apply (Bound 10%nat 9%nat _ _ _ _ (tree_arms 5 4));
    rewrite ?tree_arms_count, ?INR_IZR_INZ; try (simpl; lra).
  - exact (tree_is_gadget 5 4 Wide).
  - exact (tree_arms_apart 5 4 Wide).
  - apply Forall_forall; intros arm Arm; apply (in_tree_arms 5 4 Wide arm Arm).
  - apply uniform_is_learner; lia.
  - lia.
Qed.

Example smallest_sizes_have_regret c : theorem_5 1 c ->
  exists M, is_mdp 10 10 M /\ diameter_at_most 10 10 M 20 /\
    regret_at_least 10 10 M (uniform 10) 2000 0 (c * sqrt (20 * INR 10 * INR 10 * INR 2000)).
Proof.
  intro Bound; apply Bound; try lia; rewrite ?INR_IZR_INZ; try (simpl; lra).
  - assert (0 < ln 10) by (rewrite <- ln_1; apply ln_increasing; lra); right; simpl; field; lra.
  - apply uniform_is_learner; lia.
Qed.
