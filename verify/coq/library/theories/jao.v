(** * The facts of theory jao, for any gadget of the statement, and the bounds from a certificate *)

Require Import Reals Lra Lia Arith List.
From JaoVerify Require Import meaning numbers statement tree_statement.
From JaoVerify Require Import totals history chain_rule hitting.
From JaoVerify Require Import coins experiment one_sided two_class walks tree symbols.
Open Scope R_scope.

Record context := {
  run :> experiment;
  high : nat -> bool; raise : nat -> nat; lower : nat -> nat; nav : nat -> nat -> nat;
  shaped : gadget run = shape_of high raise lower nav (delta run);
  gadget_holds : is_gadget (states run) (actions run) high raise lower nav;
  arms_apart : NoDup (arms run);
  arms_hold : Forall (is_arm (states run) (actions run) high raise lower nav) (arms run);
  agent_holds : is_learner (actions run) (agent run);
  start_holds : (start run < states run)%nat }.

Definition in_range (C : context) : Prop :=
  0 < the_delta C /\ 0 <= the_eps C /\ the_delta C + the_eps C < 1.
Definition is_tree (k B : R) : Prop := integer k /\ integer B /\ k >= 2 /\ B >= 2.

Section Symbols.
  Variable C : context.

  (* That of the policy that stays at the planted arm. The best gain is at least this. *)
  Definition the_gain (i : R) := (the_delta C + the_eps C) / (2 * the_delta C + the_eps C).
  Definition the_regret i := the_T C * the_gain i - the_R C i.

  (* The theory leaves f open. [history_pinsker] holds for any; here it counts the plays of arm 0. *)
  Let mean_f M := expect (states C) (actions C) M (agent C) (start C) (horizon C)
    (fun x => visits (plays (gadget C) (arm C 0)) (past x)).
  Definition the_F i := mean_f (planted_at C (index i)).
  Definition the_F0 := mean_f (unplanted C).
  Definition the_B := the_T C.
End Symbols.

Definition the_states (C : context) (k B : R) := INR (2 * index k).
Definition the_actions (C : context) (k B : R) := INR (2 * index B + 1).
Definition the_arms (C : context) k B := INR (length (tree_arms (index k) (index B))).
Definition the_depth (C : context) k B := INR (depth (index B) (index k)).
(* A number that [tree_diameter] shows to be at least the diameter. *)
Definition the_diameter (C : context) k B :=
  2 * (1 / the_delta C) + 2 * the_depth C k B * (2 / (1 - the_delta C)).

Section Facts.
  Variable C : context.

  Lemma arm_holds i : (i < length (arms C))%nat ->
    is_arm (states C) (actions C) (high C) (raise C) (lower C) (nav C) (arm C i).
  Proof. intro; now apply (proj1 (Forall_forall _ _) (arms_hold C)), nth_In. Qed.

  Lemma planted_at_is i : (i < length (arms C))%nat ->
    planted_at C i = planted (high C) (raise C) (lower C) (nav C) (delta C) (eps C) (arm C i).
  Proof. intros ?%arm_holds%arm_is_low; unfold planted_at; now rewrite shaped, planted_is_planting. Qed.

  Lemma arms_are_low : is_one_sided C.
  Proof.
    intros i x Low%arm_holds%arm_is_low E%plays_is;
      unfold in_class_1; rewrite E, shaped in *; exact Low.
  Qed.

  Hypothesis Range : in_range C.

  Lemma is_sound : sound C.
  Proof.
    destruct Range as (? & ? & ?); pose proof (gadget_holds C); split; try apply C; rewrite shaped.
    - now apply gadget_flips with (eps C).
    - intros i ?%arm_holds%arm_is_low; eapply gadget_room; eauto.
  Qed.

  Hint Resolve is_sound arms_are_low : core.

  Lemma cited_disjoint_arms_1 n : sum 0 (the_m C - 1) (fun i => the_Q0 C i n) <= 1 - the_W0 C n.
  Proof. naturals; now apply one_sided_arms. Qed.

  Lemma cited_disjoint_arms_2 i n : the_Q0 C i n >= 0.
  Proof. now apply Rle_ge, probability_range, unplanted_run. Qed.

  Lemma cited_divergence_decomposition_1 i n : is_index C i -> is_round n ->
    the_KL C i n = kl (the_delta C) (the_delta C + the_eps C) * sum 0 (n - 1) (fun j => the_Q0 C i j).
  Proof. naturals; now apply one_sided_divergence. Qed.

  Lemma cited_pinsker_1 i :
    is_index C i -> the_F C i - the_F0 C <= the_B C * sqrt (the_KL C i (the_T C) / 2).
  Proof.
    unfold the_F, the_F0, the_B; naturals; apply history_pinsker;
      auto using plantings_comparable, pos_INR.
    intros ? <-; apply visits_range.
  Qed.

  Lemma cited_pinsker_2 i :
    is_index C i -> the_N C i - the_N0 C i <= the_T C * sqrt (the_KL C i (the_T C) / 2).
  Proof. naturals; now apply pinsker_for_plays. Qed.

  Lemma cited_change_of_measure_1 i n a b : is_index C i -> a > 0 -> b > 0 ->
    the_KL C i n >= the_Q0 C i n * ln a + (1 - the_W0 C n - the_Q0 C i n) * ln b + 1
      - a * the_Q C i n - b * (1 - the_W C i n - the_Q C i n) - the_W C i n.
  Proof. naturals; now apply three_way_change_of_measure. Qed.

  Lemma cited_stationary_gain_1 i p :
    p * the_delta C = (1 - p) * (the_delta C + the_eps C) -> the_gain C i >= p.
  Proof.
    destruct Range as (? & ? & ?); right; unfold the_gain.
    apply (Rmult_eq_reg_r (2 * the_delta C + the_eps C)); [field_simplify|]; lra.
  Qed.

  Lemma cited_tree_6 k B x y : x = 1 + (1 - the_delta C) * x -> y = 1 + the_delta C * (x + y) ->
    the_diameter C k B <= 2 * x + 2 * the_depth C k B * y.
  Proof.
    destruct Range as (? & ? & ?); right; unfold the_diameter; do 2 f_equal.
    - apply (Rmult_eq_reg_r (the_delta C)); [field_simplify|]; lra.
    - apply (Rmult_eq_reg_r (1 - the_delta C)); [field_simplify|]; lra.
  Qed.

  Lemma worst_arm bound : 0 < the_m C -> maximum 0 (the_m C - 1) (fun i => the_regret C i) >= bound ->
    exists arm, In arm (arms C) /\ regret_at_least (states C) (actions C)
      (planted (high C) (raise C) (lower C) (nav C) (delta C) (eps C) arm)
        (agent C) (horizon C) (start C) bound.
  Proof.
    intros Some%(INR_lt 0); destruct (maximum_attained _ (fun i => the_regret C i) Some) as (i & I & E).
    unfold the_m; rewrite E; intro Large; exists (arm C i); split; [now apply nth_In|].
    exists (the_gain C (INR i));
      split; [apply planted_gain; try apply Range; auto using gadget_holds, arm_holds|].
    rewrite <- planted_at_is by easy.
    pose proof (planted_run C is_sound i I) as Run; pose proof (sound_flips C is_sound) as Flips.
    refine (Rge_trans _ _ _ _ Large); unfold the_regret; naturals; right; f_equal.
    unfold Pr, in_class_1, planted_at in *; rewrite shaped in *; now apply two_class_reward.
  Qed.
End Facts.

Section TreeFacts.
  Variables (C : context) (k B : R).
  Hypothesis Tree : is_tree k B.

  Lemma tree_is : exists copies width, k = INR copies /\ B = INR width /\ (0 < copies /\ 0 < width)%nat.
  Proof.
    destruct Tree as (K & W & ? & ?); apply natural_is in K as [copies ->], W as [width ->]; try lra.
    exists copies, width; repeat split; apply INR_lt; simpl; lra.
  Qed.

  Ltac sizes := destruct tree_is as (copies & width & -> & -> & ? & ?);
    unfold the_states, the_actions, the_arms, the_depth; rewrite !index_INR.

  Lemma cited_tree_1 : the_states C k B = 2 * k.
  Proof. sizes; now rewrite mult_INR. Qed.

  Lemma cited_tree_2 : the_actions C k B = 2 * B + 1.
  Proof. sizes; now rewrite plus_INR, mult_INR. Qed.

  Lemma cited_tree_3 : the_arms C k B = k * B.
  Proof. sizes; now rewrite tree_arms_count, mult_INR. Qed.

  Lemma cited_tree_4 : the_depth C k B >= 0.
  Proof. apply Rle_ge, pos_INR. Qed.

  Lemma cited_tree_5 : k > sum 0 (the_depth C k B - 1) (fun j => power B j).
  Proof. sizes; now apply above_levels. Qed.

  Lemma depth_counts : integer (the_depth C k B).
  Proof. apply integer_INR. Qed.
End TreeFacts.

#[export] Hint Resolve is_sound : guards.
#[export] Hint Unfold in_range is_tree : guards.

(** ** From a certificate's conclusion to the statement *)

(* Such numbers keep the probabilities of the gadget below 1. *)
Lemma within_range min_arms max_delta min_ratio kappa m T delta :
  min_arms > 0 -> min_ratio > 0 -> kappa >= 0 -> max_delta * (1 + kappa / sqrt min_ratio) < 1 ->
  m >= min_arms -> 0 < delta <= max_delta -> delta * T >= min_ratio * m ->
  T <> 0 /\ delta * m / T >= 0 /\ 0 <= kappa * sqrt (delta * m / T) /\
    delta + kappa * sqrt (delta * m / T) < 1.
Proof.
  intros ? Ratio ? Room ? ? Long; assert (0 < min_ratio * m) by nra; assert (0 < T) by nra.
  assert (Square : 0 < delta * m / T) by (apply Rdiv_lt_0_compat; nra).
  pose proof (sqrt_pos (delta * m / T)); pose proof (sqrt_lt_R0 _ Ratio) as Root.
  assert (sqrt (delta * m / T) * sqrt min_ratio <= delta).
  { apply Rle_trans with (sqrt (delta * delta)); [|rewrite sqrt_square; lra].
    rewrite <- sqrt_mult by lra; apply sqrt_le_1_alt, (Rmult_le_reg_r T); [easy|].
    replace (_ * min_ratio * T) with (delta * (min_ratio * m)) by (field; lra); nra. }
  assert (Share : 0 <= kappa / sqrt min_ratio)
    by (apply Rmult_le_pos; [|left; apply Rinv_0_lt_compat]; lra).
  replace (kappa * _) with (kappa / sqrt min_ratio * (sqrt (delta * m / T) * sqrt min_ratio))
    by (field; lra).
  repeat split; [lra | lra | apply Rmult_le_pos | ]; nra.
Qed.

Theorem arms_from_certificate min_arms max_delta min_ratio kappa c :
  min_arms > 0 -> min_ratio > 0 -> kappa >= 0 -> max_delta * (1 + kappa / sqrt min_ratio) < 1 ->
  (forall C : context,
    the_m C >= min_arms -> 0 < the_delta C <= max_delta -> the_delta C * the_T C >= min_ratio * the_m C ->
    the_T C <> 0 -> the_delta C * the_m C / the_T C >= 0 ->
    the_eps C = kappa * sqrt (the_delta C * the_m C / the_T C) ->
    maximum 0 (the_m C - 1) (fun i => the_regret C i) >= c * sqrt (the_m C * the_T C / the_delta C)) ->
  arms_bound min_arms max_delta min_ratio kappa c.
Proof.
  intros ? ? ? ? Certified S A high up down nav arms delta T start L m Gadget Apart Arms ? ? ? Learner Start.
  destruct (within_range min_arms max_delta min_ratio kappa m (INR T) delta) as (? & ? & ?); auto.
  pose (X := Build_experiment S A (shape_of high up down nav delta) arms delta
    (kappa * sqrt (delta * m / INR T)) L start T).
  pose (C := Build_context X high up down nav eq_refl Gadget Apart Arms Learner Start).
  apply (worst_arm C); [now split | change (0 < m); lra | now apply (Certified C)].
Qed.

Theorem dsat_from_certificate kappa c : kappa >= 0 -> kappa < 8 ->
  (forall (C : context) A A_prime D S k,
    integer A -> integer A_prime -> integer S -> integer k -> sizes_hold S A D (the_T C) -> D >= 12 ->
    k = floor (S / 2) -> A_prime = floor ((A - 1) / 2) -> the_m C = k * A_prime ->
    D <> 0 -> the_delta C = 4 / D -> the_delta C * the_m C / the_T C >= 0 ->
    the_eps C = kappa * sqrt (the_delta C * the_m C / the_T C) ->
    the_diameter C k A_prime <= D /\
    maximum 0 (the_m C - 1) (fun i => the_regret C i) >= c * sqrt (D * S * A * the_T C)) ->
  tree_bound c.
Proof.
  intros ? ? Certified S A T start D L; set (k := (S / 2)%nat); set (B := ((A - 1) / 2)%nat).
  intros states actions S10 A10 ? Deep Long Learner Start.
  assert (Halves : (5 <= k /\ 2 * k <= S /\ 4 <= B /\ 2 * B <= A)%nat)
    by (destruct (divided S 2), (divided (A - 1) 2); subst k B; lia).
  assert (Wide : (0 < B)%nat) by lia; set (m := INR (length (tree_arms k B))).
  assert (Count : m = INR k * INR B) by (unfold m; now rewrite tree_arms_count, mult_INR).
  assert (Rate : 4 / D * D = 4) by (field; lra); assert (0 < 4 / D <= 1 / 3) by nra.
  assert (m >= 20 /\ 4 / D * INR T >= 16 * m) as [].
  { destruct Halves as (K%le_INR & KS%le_INR & W%le_INR & WA%le_INR); rewrite mult_INR in KS, WA.
    simpl INR in K, W; change (INR 2) with (1 + 1) in *; split; [nra|].
    apply Rge_le, (Rmult_le_compat_l (4 / D)) in Long; [|lra];
      rewrite <- !Rmult_assoc, Rate in Long; nra. }
  destruct (within_range 20 (1 / 3) 16 kappa m (INR T) (4 / D)) as (? & ? & ? & ?); try lra.
  { replace 16 with (4 * 4) by ring; rewrite sqrt_square; lra. }
  pose (X := Build_experiment states actions (shape_of Nat.odd tree_up tree_down (tree_nav k B) (4 / D))
    (tree_arms k B) (4 / D) (kappa * sqrt (4 / D * m / INR T)) L start T).
  pose (C := Build_context X _ _ _ _ eq_refl (tree_is_gadget k B Wide) (tree_arms_apart k B Wide)
    (proj2 (Forall_forall _ _) (fun arm In => proj1 (in_tree_arms k B Wide arm In))) Learner Start).
  destruct (Certified C (INR A) (INR B) D (INR S) (INR k)) as [Diameter Regret];
    auto using integer_INR; try lra.
  - apply sizes_from; auto; lra.
  - now rewrite floor_half.
  - change 1 with (INR 1); now rewrite <- minus_INR, floor_half by lia.
  - apply worst_arm in Regret as (arm & Arm & Regret); [|now repeat split | change (0 < m); lra].
    eexists; split; [|split; [|exact Regret]].
    + apply (planted_is_mdp _ _ _ _ _ _ (gadget_holds C)); try easy.
      now apply in_tree_arms in Arm as [?%arm_is_low _].
    + refine (diameter_weaken _ _ _ _ _ _ Diameter); unfold the_diameter, the_depth; rewrite !index_INR.
      apply tree_diameter; try easy; change (the_delta C) with (4 / D);
        change (delta C) with (4 / D); field; lra.
Qed.
