(** * The facts of theory two-sided, for both of its gadgets, and Theorem 5 from a certificate *)

Require Import Reals Lra Lia Arith List.
From JaoVerify Require Import meaning numbers statement totals history chain_rule hitting.
From JaoVerify Require Import coins experiment two_class walks two_sided_tree complete symbols.
Open Scope R_scope.

(* There are width + 3 actions. *)
Record context := {
  size : nat; width : nat; the_D : R; boost : R -> R;
    learning : learner; first : nat; rounds_played : nat;
  large : (10 <= size /\ 7 <= width)%nat;
  many_actions : the_D < 4 -> (size <= width + 3)%nat;
  agent_holds : is_learner (width + 3) learning;
  start_holds : (first < size)%nat }.

Section Symbols.
  Variable C : context.
  Let k := (size C / 2)%nat.

  Definition the_S := INR (size C).
  Definition the_A := INR (width C + 3).
  Definition the_depth := INR (depth (width C) k).

  Definition by_diameter {X} (complete tree : X) : X := if Rlt_dec (the_D C) 4 then complete else tree.
  Definition rate := by_diameter (1 / 2) (1 / (the_D C - the_depth)).

  Definition run : experiment := {|
    states := size C;
    actions := width C + 3;
    gadget := by_diameter (complete_shape (size C)) (tree_shape (size C) k (width C) rate);
    arms := by_diameter (stays (size C) (width C + 3)) (loops k (width C));
    delta := rate; eps := boost C rate; agent := learning C;
      start := first C; horizon := rounds_played C |}.

  Definition the_Qlow i n := Pr run (unplanted run) (index n) (playing_in run false (index i)).
  Definition the_Qhigh i n := Pr run (unplanted run) (index n) (playing_in run true (index i)).

  (* That of the policy that stays at the planted arm. The best gain is at least this. *)
  Definition the_gain (i : R) := (the_delta run + the_eps run) / (2 * the_delta run).
  Definition the_regret i := the_T run * the_gain i - earned run (index i).

  (* A number that [planted_holds] shows to be at least the diameter. *)
  Definition the_diameter := by_diameter 1 (the_depth + 1 / the_delta run).
End Symbols.

Coercion run : context >-> experiment.

Definition in_range (C : context) : Prop := 0 < the_delta C <= 1 / 2 /\ 0 <= the_eps C < the_delta C.

Section Facts.
  Variable C : context.

  Lemma half_size : (2 <= size C / 2 /\ 2 * (size C / 2) <= size C <= 2 * (size C / 2) + 1)%nat.
  Proof. pose proof (large C); destruct (divided (size C) 2); lia. Qed.

  Lemma wide : (0 < width C)%nat.
  Proof. pose proof (large C); lia. Qed.

  Lemma complete_sizes : the_D C < 4 -> (0 < size C <= width C + 3)%nat.
  Proof. intros ?%many_actions; pose proof (large C); lia. Qed.

  Hint Resolve half_size wide complete_sizes : core.

  (* Splits into the complete gadget and the tree. *)
  Ltac gadgets := unfold in_range, the_diameter, earned, Pr, in_class_1, planted_at, arm in *;
    unfold the_m, the_delta, the_eps in *;
      cbn [run states actions gadget arms delta eps agent start horizon] in *;
    unfold rate, by_diameter in *; destruct (Rlt_dec (the_D C) 4); try lra.

  Lemma cited_tree_1 : the_D C >= 4 -> the_m C = floor (the_S C / 2) * (the_A C - 2) + 1.
  Proof.
    intro; gadgets; unfold the_S, the_A; rewrite loops_count, floor_half, plus_INR, mult_INR, !plus_INR.
    simpl (INR 1); simpl (INR 3); ring.
  Qed.

  Lemma cited_tree_2 : the_depth C >= 1.
  Proof. apply Rle_ge, (le_INR 1), depth_positive, half_size; auto. Qed.

  Lemma cited_tree_3 : floor (the_S C / 2) > sum 0 (the_depth C - 1) (fun j => power (the_A C - 3) j).
  Proof.
    replace (the_A C - 3) with (INR (width C)) by (unfold the_A; rewrite plus_INR; simpl; ring).
    unfold the_S; rewrite floor_half; apply above_levels; [auto | pose proof half_size; lia].
  Qed.

  Lemma cited_tree_4 : the_D C >= 4 -> the_delta C = 1 / (the_D C - the_depth C).
  Proof. intro; gadgets. Qed.

  Lemma cited_tree_5 : the_D C >= 4 -> the_diameter C <= the_depth C + 1 / the_delta C.
  Proof. intro; unfold the_diameter, by_diameter; destruct Rlt_dec; lra. Qed.

  Lemma cited_complete_1 : the_D C < 4 -> the_m C = the_S C * (the_A C - the_S C + 1).
  Proof. intro; gadgets; now rewrite stays_count, mult_INR, plus_INR, minus_INR by now apply C. Qed.

  Lemma cited_complete_2 : the_D C < 4 -> the_delta C = 1 / 2.
  Proof. intro; gadgets. Qed.

  Lemma cited_complete_3 : the_D C < 4 -> the_diameter C <= 1.
  Proof. intro; gadgets. Qed.

  Lemma depth_counts : integer (the_depth C).
  Proof. apply integer_INR. Qed.

  Lemma S_counts : integer (the_S C).
  Proof. apply integer_INR. Qed.

  Lemma A_counts : integer (the_A C).
  Proof. apply integer_INR. Qed.

  Lemma some_arm : (0 < length (arms C))%nat.
  Proof. pose proof (large C); gadgets; rewrite ?stays_count, ?loops_count; nia. Qed.

  Lemma cited_stationary_gain_1 i : the_gain C i >= (the_delta C + the_eps C) / (2 * the_delta C).
  Proof. now right. Qed.

  Lemma is_sound : in_range C -> sound C.
  Proof.
    intro Range; split; try apply C; intros; gadgets; destruct Range;
      eauto using complete_flips, tree_flips, complete_room, tree_room, stays_apart, loops_apart.
  Qed.

  Lemma planted_holds i : in_range C -> (i < length (arms C))%nat ->
    attains (states C) (actions C) (planted_at C i) (the_gain C (INR i)) /\
    diameter_at_most (states C) (actions C) (planted_at C i) (the_diameter C) /\
    earned C i <= total (horizon C) (fun n => Pr C (planted_at C i) n (in_class_1 C)).
  Proof.
    intros Range I; pose proof (planted_run C (is_sound Range) i I) as Run.
    apply (nth_In _ (O, O)) in I; unfold the_gain; gadgets; destruct Range; repeat split.
    - replace (_ / (2 * _)) with (1 / 2 + boost C (1 / 2)) by field; apply complete_gain; auto.
    - apply complete_diameter; auto.
    - now apply complete_reward.
    - apply tree_gain; auto.
    - apply tree_diameter; auto.
    - right; apply two_class_reward; [apply tree_flips|]; auto.
  Qed.

  Lemma cited_regret_1 i :
    in_range C -> is_index C i -> the_regret C i >= the_T C * the_gain C i - the_R C i.
  Proof.
    intros Range (j & -> & J)%index_is; destruct (planted_holds j Range J) as (_ & _ & Earned).
    unfold the_regret; naturals; apply Rplus_ge_compat_l, Ropp_le_ge_contravar, Earned.
  Qed.

  Hypothesis Sound : sound C.

  Lemma cited_disjoint_arms_1 n : sum 0 (the_m C - 1) (fun i => the_Qlow C i n) <= 1 - the_W0 C n.
  Proof. unfold the_Qlow; naturals; apply (disjoint_arms C Sound _ false). Qed.

  Lemma cited_disjoint_arms_2 n : sum 0 (the_m C - 1) (fun i => the_Qhigh C i n) <= the_W0 C n.
  Proof. unfold the_Qhigh; naturals; apply (disjoint_arms C Sound _ true). Qed.

  Lemma cited_disjoint_arms_3 i n : the_Q0 C i n = the_Qlow C i n + the_Qhigh C i n.
  Proof. now apply playing_splits. Qed.

  Lemma cited_divergence_decomposition_1 i n : is_index C i -> is_round n -> the_KL C i n =
    kl (the_delta C) (the_delta C + the_eps C) * sum 0 (n - 1) (fun j => the_Qlow C i j) +
    kl (the_delta C) (the_delta C - the_eps C) * sum 0 (n - 1) (fun j => the_Qhigh C i j).
  Proof. unfold the_Qlow, the_Qhigh; naturals; now apply divergence_decomposition. Qed.

  Lemma cited_change_of_measure_1 i n a b : is_index C i -> a > 0 -> b > 0 -> the_KL C i n >=
    the_Q0 C i n * ln a + (1 - the_Q0 C i n) * ln b + 1 - a * the_Q C i n - b * (1 - the_Q C i n).
  Proof. naturals; apply event_change_of_measure; auto using plantings_comparable. Qed.
End Facts.

#[export] Hint Resolve is_sound S_counts A_counts : guards.
#[export] Hint Unfold in_range : guards.

Theorem dsat_from_certificate c :
  (forall C : context, sizes_hold (the_S C) (the_A C) (the_D C) (the_T C) -> the_D C >= 1 ->
    the_eps C = the_delta C / 2 * sqrt (the_D C * the_S C * the_A C / the_T C) ->
    in_range C /\ the_diameter C <= the_D C /\
    maximum 0 (the_m C - 1)
      (fun i => the_regret C i) >= c * sqrt (the_D C * the_S C * the_A C * the_T C)) ->
  theorem_5 1 c.
Proof.
  intros Certified S A T start D L S10 A10 D1 Deep Long Learner Start.
  pose proof (sizes_from S A D _ S10 A10 D1 Deep Long) as Sizes.
  assert (Many : D < 4 -> (S <= A)%nat).
  { destruct Sizes as (? & ? & _); intro; pose proof (ln_positive (INR A) ltac:(lra)).
    apply Nat.lt_le_incl, INR_lt, ln_lt_inv; try lra.
    replace (ln (INR S)) with (20 * ln (INR S) / ln (INR A) * ln (INR A) / 20) by (field; lra); nra. }
  assert (exists B, A = (B + 3)%nat /\ (10 <= S /\ 7 <= B)%nat) as (B & -> & Large)
    by (exists (A - 3)%nat; lia).
  pose (C := Build_context S B D (fun delta => delta / 2 * sqrt (D * INR S * INR (B + 3) / INR T))
    L start T Large Many Learner Start).
  destruct (Certified C Sizes D1 eq_refl) as (Range & Diameter & Regret).
  destruct (maximum_attained _ (fun i => the_regret C i) (some_arm C)) as (i & I & Worst).
  destruct (planted_holds C i Range I) as (Gain & Near & _); exists (planted_at C i); split; [|split].
  - apply (planted_run C (is_sound C Range) i I).
  - exact (diameter_weaken _ _ _ _ _ Near Diameter).
  - exists (the_gain C (INR i)); split; [exact Gain|].
    unfold the_m in Regret; rewrite Worst in Regret;
      unfold the_regret in Regret; now rewrite index_INR in Regret.
Qed.
