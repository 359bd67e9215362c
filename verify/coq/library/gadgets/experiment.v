(** * One learner on a gadget, with no planting and planted at each arm: the facts common to all routes *)

Require Import Reals Lra Lia Arith Bool List.
From JaoVerify Require Import meaning statement totals history chain_rule coins.
Open Scope R_scope.

Record experiment := {
  states : nat; actions : nat; gadget : shape; arms : list (nat * nat);
  delta : R; eps : R; agent : learner; start : nat; horizon : nat }.

Section Experiment.
  Variable X : experiment.

  Definition arm (i : nat) : nat * nat := nth i (arms X) (O, O).
  Definition planted_at (i : nat) : mdp := planting (gadget X) (eps X) (arm i).
  Definition unplanted : mdp := planting (gadget X) 0 (O, O).

  Definition Pr (M : mdp) := probability (states X) (actions X) M (agent X) (start X).
  Definition divergence_to (i : nat) :=
    history_divergence (states X) (actions X) unplanted (planted_at i) (agent X) (start X).
  Definition earned (i : nat) : R :=
    reward (states X) (actions X) (planted_at i) (agent X) (horizon X) nil (start X).

  Definition in_class_1 (x : moment) : bool := class_of (gadget X) (past x) (state x).
  Definition playing (i : nat) (x : moment) : bool := plays (gadget X) (arm i) (state x) (action x).
  Definition playing_in (class : bool) (i : nat) (x : moment) : bool :=
    playing i x && eqb (in_class_1 x) class.

  Notation m := (length (arms X)).

  Record sound : Prop := {
    sound_flips : flips (states X) (actions X) (gadget X) (delta X);
    sound_room : forall i, (i < m)%nat -> has_room (gadget X) (eps X) (arm i);
    sound_arms : NoDup (arms X);
    sound_agent : is_learner (actions X) (agent X);
    sound_start : (start X < states X)%nat }.

  Hypothesis Sound : sound.
  Let Flips := sound_flips Sound.

  Lemma planting_run e p : has_room (gadget X) e p ->
    is_run (states X) (actions X) (planting (gadget X) e p) (agent X) (start X).
  Proof. split; [now apply (planting_is_mdp Flips) | apply Sound ..]. Qed.

  Lemma unplanted_run : is_run (states X) (actions X) unplanted (agent X) (start X).
  Proof. apply planting_run, (room_unplanted Flips). Qed.

  Lemma planted_run i : (i < m)%nat -> is_run (states X) (actions X) (planted_at i) (agent X) (start X).
  Proof. intro; now apply planting_run, Sound. Qed.

  Lemma plantings_comparable i : (i < m)%nat ->
    comparable (states X) (actions X) unplanted (planted_at i) (agent X) (start X).
  Proof.
    split; auto using unplanted_run, planted_run; intros s a r t S A.
    now apply (planting_covers Flips s a S A), Sound.
  Qed.

  Lemma first_class M : is_run (states X) (actions X) M (agent X) (start X) ->
    Pr M 0 in_class_1 = one (class_of (gadget X) nil (start X)).
  Proof. intro Run; apply (expect_first Run (fun h s => one (class_of _ h s))). Qed.

  Lemma one_step e p n : let M := planting (gadget X) e p in
    is_run (states X) (actions X) M (agent X) (start X) ->
    Pr M (S n) in_class_1 = delta X + (1 - 2 * delta X) * Pr M n in_class_1 +
      e * Pr M n (fun x => plays (gadget X) p (state x) (action x)).
  Proof.
    intros M Run; refine (eq_trans (expect_next Run n (fun h s => one (class_of _ h s))) _).
    apply (expect_affine Run); intros x Possible.
    unfold M; rewrite (ahead_by_class Flips _ _ _ _ _ _ one Possible) by easy.
    unfold chance, in_class_1; rewrite (base_is Flips (past x)); destruct class_of; simpl; ring.
  Qed.

  Lemma playing_splits n i : Pr unplanted n (playing i) =
    Pr unplanted n (playing_in false i) + Pr unplanted n (playing_in true i).
  Proof.
    unfold Pr, probability; rewrite <- expect_plus; apply (expect_ext unplanted_run).
    intros x _; unfold playing_in; destruct playing, in_class_1; simpl; ring.
  Qed.

  Lemma one_arm_at_a_time i j s a : (i < m)%nat -> (j < m)%nat ->
    plays (gadget X) (arm i) s a = true -> plays (gadget X) (arm j) s a = true -> i = j.
  Proof.
    intros I J E%plays_is F%plays_is; rewrite <- F in E.
    exact (proj1 (NoDup_nth _ _) (sound_arms Sound) i j I J E).
  Qed.

  Lemma disjoint_arms n class : total m (fun i => Pr unplanted n (playing_in class i)) <=
    if class then Pr unplanted n in_class_1 else 1 - Pr unplanted n in_class_1.
  Proof.
    eapply Rle_trans.
    - apply (probability_exclusive unplanted_run n m _ (fun x => eqb (in_class_1 x) class)).
      + intros i j x I J [? _]%andb_prop [? _]%andb_prop; eapply one_arm_at_a_time; eauto.
      + now intros i x _ [_ ?]%andb_prop.
    - pose (on x := one (in_class_1 x)); unfold Pr, probability.
      rewrite (expect_affine unplanted_run _ _ (one (negb class)) (one class) on (- one (negb class)) on).
      + unfold on; destruct class; simpl; lra.
      + intros x _; unfold on; destruct in_class_1, class; simpl; ring.
  Qed.

  Theorem divergence_decomposition i n : (i < m)%nat -> divergence_to i n =
    kl (delta X) (delta X + eps X) * total n (fun j => Pr unplanted j (playing_in false i)) +
    kl (delta X) (delta X - eps X) * total n (fun j => Pr unplanted j (playing_in true i)).
  Proof.
    intro I; unfold divergence_to; rewrite (chain_rule (plantings_comparable i I)).
    rewrite <- !total_scale, <- total_plus; apply total_ext; intros j _.
    unfold Pr, probability; rewrite <- !expect_scale, <- expect_plus.
    apply (expect_ext unplanted_run); intros x (S & A & _).
    unfold unplanted, planted_at; rewrite (planting_divergence Flips _ _ S A).
    unfold chance, playing_in, playing, in_class_1; rewrite Rmult_0_l, Rplus_0_r.
    rewrite (base_is Flips (past x)); pose proof (rate_range Flips).
    destruct plays, class_of; simpl;
      rewrite ?Rmult_1_r, ?Rmult_0_r, ?Rplus_0_r, ?kl_mirror, ?kl_same; lra.
  Qed.

  Theorem pinsker_for_plays i n : (i < m)%nat ->
    total n (fun j => Pr (planted_at i) j (playing i)) - total n
      (fun j => Pr unplanted j (playing i)) <=
    INR n * sqrt (divergence_to i n / 2).
  Proof.
    intro I; unfold Pr, playing; rewrite <- !expect_visits by auto using unplanted_run, planted_run.
    apply history_pinsker; auto using plantings_comparable, pos_INR.
    intros x <-; apply visits_range.
  Qed.
End Experiment.
