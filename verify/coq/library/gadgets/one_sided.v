(** * Gadgets whose arms are played in class 0 alone, and the credit for a round in class 1 *)

Require Import Reals Lra Lia Arith Bool List.
From JaoVerify Require Import meaning statement totals history chain_rule coins experiment.
Open Scope R_scope.

Section OneSided.
  Variable X : experiment.
  Notation m := (length (arms X)).

  Definition is_one_sided : Prop :=
    forall i x, (i < m)%nat -> playing X i x = true -> in_class_1 X x = false.

  (* The latest round of class 0 played arm i. *)
  Fixpoint credits (i : nat) (h : rounds) : bool :=
    match h with
    | nil => false
    | (s, a, _) :: earlier =>
        if class_of (gadget X) earlier s then credits i earlier else plays (gadget X) (arm X i) s a
    end.

  Definition lifted_by (i : nat) (x : moment) : bool := in_class_1 X x && credits i (past x).
  Definition credited_to (i : nat) (x : moment) : bool := credits i (after x 0).

  Hypotheses (Sound : sound X) (Low : is_one_sided).
  Let Flips := sound_flips X Sound.
  Let Run0 := unplanted_run X Sound.

  Lemma classes_of i x : (i < m)%nat ->
    playing X i x = false \/ playing X i x = true /\ in_class_1 X x = false.
  Proof. intro I; pose proof (Low i x I); destruct playing; auto. Qed.

  Lemma playing_is_low i n : (i < m)%nat ->
    Pr X (unplanted X) n (playing_in X false i) = Pr X (unplanted X) n (playing X i).
  Proof.
    intro I; apply (expect_ext Run0); intros x _; unfold playing_in.
    now destruct (classes_of i x I) as [-> | [-> ->]].
  Qed.

  Lemma one_sided_arms n :
    total m (fun i => Pr X (unplanted X) n (playing X i)) <= 1 - Pr X (unplanted X) n (in_class_1 X).
  Proof.
    refine (Rle_trans _ _ _ _ (disjoint_arms X Sound n false)).
    apply total_le; intros; rewrite playing_is_low by easy; lra.
  Qed.

  Lemma one_sided_divergence i n : (i < m)%nat -> divergence_to X i n =
    kl (delta X) (delta X + eps X) * total n (fun j => Pr X (unplanted X) j (playing X i)).
  Proof.
    intro I; rewrite divergence_decomposition, (total_ext _ _ _ (fun j _ => playing_is_low i j I))
      by easy.
    rewrite (total_zero n (fun j => Pr X _ j (playing_in X true i))); [ring|].
    intros j _; pose proof (playing_splits X Sound j i); pose proof (playing_is_low i j I); lra.
  Qed.

  (* With phi = a where the round plays arm i, b elsewhere in class 0, and 1 in class 1. *)
  Lemma three_way_change_of_measure i n a b : (i < m)%nat -> a > 0 -> b > 0 ->
    let Q M := Pr X M n (playing X i) in
    let W M := Pr X M n (in_class_1 X) in
    divergence_to X i n >= Q (unplanted X) * ln a + (1 - W (unplanted X) - Q (unplanted X)) * ln b + 1
      - a * Q (planted_at X i) - b * (1 - W (planted_at X i) - Q (planted_at X i)) - W (planted_at X i).
  Proof.
    intros I A B; pose (q x := one (playing X i x)); pose (w x := one (in_class_1 X x)).
    pose (phi x := if playing X i x then a else if in_class_1 X x then 1 else b).
    assert (Phi : forall x, 0 < phi x)
      by (intro x; unfold phi; destruct (playing X i x), (in_class_1 X x); lra).
    pose proof (history_change_of_measure (plantings_comparable X Sound i I) n _ Phi) as H.
    rewrite (expect_affine Run0 _ _ (ln b) (ln a - ln b) q (- ln b) w),
      (expect_affine (planted_run X Sound i I) _ _ b (a - b) q (1 - b) w) in H
      by (intros x _; unfold phi, q, w; destruct (classes_of i x I) as [-> | [-> ->]];
          destruct (in_class_1 X x); simpl; rewrite ?ln_1; ring).
    unfold divergence_to, Pr, probability, q, w in *; simpl; lra.
  Qed.

  Lemma lifted_first i : (i < m)%nat -> Pr X (planted_at X i) 0 (lifted_by i) = 0.
  Proof.
    intro I; refine (eq_trans (expect_first (planted_run X Sound i I)
      (fun h s => one (class_of _ h s && credits i h))) _).
    simpl; now rewrite andb_false_r.
  Qed.

  Lemma lifted_step i n : (i < m)%nat -> let P := Pr X (planted_at X i) in
    P (S n) (lifted_by i) = (1 - delta X) * P n (lifted_by i) + (delta X + eps X) * P n (playing X i).
  Proof.
    intro I; pose proof (planted_run X Sound i I) as Run; cbv zeta.
    refine (eq_trans (expect_next Run n (fun h s => one (class_of _ h s && credits i h))) _).
    unfold Pr, probability; rewrite <- !expect_scale, <- expect_plus.
    apply (expect_ext Run); intros x Possible; unfold planted_at.
    rewrite (ahead_by_class Flips _ _ _ _ _ _ (fun c => one (c && credited_to i x)) Possible) by easy.
    unfold chance, lifted_by, credited_to; rewrite (base_is Flips (past x)); simpl.
    fold (in_class_1 X x) (playing X i x).
    destruct (classes_of i x I) as [-> | [-> ->]]; destruct (in_class_1 X x); simpl; ring.
  Qed.

  Lemma credit_splits M i n : is_run (states X) (actions X) M (agent X) (start X) -> (i < m)%nat ->
    Pr X M n (playing X i) + Pr X M n (lifted_by i) = Pr X M n (credited_to i).
  Proof.
    intros Run I; unfold Pr, probability; rewrite <- expect_plus; apply (expect_ext Run).
    intros x _; unfold lifted_by, credited_to; simpl; fold (in_class_1 X x) (playing X i x).
    destruct (classes_of i x I) as [-> | [-> ->]]; destruct (in_class_1 X x); simpl; ring.
  Qed.

  Lemma disjoint_credit n : total m (fun i => Pr X (unplanted X) n (credited_to i)) <= 1.
  Proof.
    refine (Rle_trans _ _ _ _ (proj2 (probability_range Run0 n (fun _ => true)))).
    apply (probability_exclusive Run0); [|easy]; intros i j x I J; unfold credited_to.
    induction (after x 0) as [|[[s a] r] h IH]; simpl; [easy|].
    destruct class_of; [easy | now apply one_arm_at_a_time].
  Qed.
End OneSided.
