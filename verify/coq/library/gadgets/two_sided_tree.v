(** * The tree of route two-sided, with exactly the given numbers of states and actions

    A state is a position and a class. If the number of states is odd, the last has position k. *)

Require Import Reals Lra Lia Arith Bool List.
From JaoVerify Require Import statement totals hitting coins two_class walks.
Open Scope R_scope.

Section Tree.
  Variables states k B : nat.
  Notation actions := (B + 3)%nat.

  (* The actions are the children, the root, and two loops. One with no child is a loop too. *)
  Definition position_after (j a : nat) : nat :=
    if k <=? j then O else if a =? B then O
    else if (a <? B) && (j * B + 1 + a <? k) then j * B + 1 + a else j.

  Definition to_high (s a : nat) : nat := seat (position_after (Nat.div2 s) a) true.
  Definition to_low (s a : nat) : nat :=
    if (Nat.div2 s =? 0) && (a =? B) && (2 * k <? states) then seat k false
    else seat (position_after (Nat.div2 s) a) false.

  Definition tree_shape : R -> shape := two_class Nat.odd to_high to_low Nat.div2.

  (* The first k - 1 of the k*B pairs of a position and a child's action have their child. *)
  Definition loop (i : nat) : nat * nat :=
    (if i <? k * B then (i / B, i mod B) else ((i - k * B) / 2, B + 1 + (i - k * B) mod 2))%nat.
  Definition loops : list (nat * nat) := map loop (seq (k - 1) (k * (B + 1) + 1)).

  Hypotheses (Wide : (0 < B)%nat) (Sizes : (2 <= k /\ 2 * k <= states <= 2 * k + 1)%nat).

  Lemma loops_count : length loops = (k * (B + 1) + 1)%nat.
  Proof. unfold loops; now rewrite map_length, seq_length. Qed.

  Lemma loops_apart : NoDup loops.
  Proof.
    apply (numbered_apart _ (fun '(j, a) => if a <? B then B * j + a else k * B + 2 * j + (a - B - 1))%nat).
    intro i; destruct (divided i B Wide), (divided (i - k * B) 2); [lia|].
    unfold loop; destruct (Nat.ltb_spec i (k * B)); compare.
  Qed.

  Ltac moves := unfold position_after; rewrite ?Nat.leb_antisym; compare; cbn [negb andb]; try lia.

  Lemma in_loops j a :
    In (j, a) loops -> (j < k /\ a < actions /\ a <> B /\ position_after j a = j)%nat.
  Proof.
    intros (i & E & ?%in_seq)%in_map_iff; destruct (divided i B Wide), (divided (i - k * B) 2); [lia|].
    revert E; unfold loop; destruct (Nat.ltb_spec i (k * B)); intros [<- <-]%pair_equal_spec;
      [assert (i / B < k)%nat by nia|]; moves.
  Qed.

  Lemma position_inside j a : (position_after j a < k)%nat.
  Proof. moves. Qed.

  Variables (delta eps : R) (arm : nat * nat).
  Hypothesis Delta : 0 < delta <= 1 / 2.

  Lemma tree_flips : flips states actions (tree_shape delta) delta.
  Proof.
    apply two_class_flips; [lra|]; intros s a _ _; unfold to_high, to_low.
    pose proof (position_inside (Nat.div2 s) a).
    destruct (Nat.ltb_spec (2 * k) states), (_ && (a =? B)); cbn [andb]; seats; unfold seat; simpl; lia.
  Qed.

  Hypothesis Eps : 0 <= eps < delta.

  Lemma tree_room : has_room (tree_shape delta) eps arm.
  Proof. apply (room_for tree_flips); [easy|]; intros s a _; simpl; destruct Nat.odd; lra. Qed.

  Hypothesis Arm : In arm loops.
  Notation M := (planting (tree_shape delta) eps arm).

  Theorem tree_gain : attains states actions M ((delta + eps) / (2 * delta)).
  Proof.
    pose proof tree_room as Room; destruct arm as [j a];
      destruct (in_loops j a Arm) as (J & A & Other & Loop).
    apply (two_class_gain _ _ _ _ _ _ _ tree_flips _ _ Room (seat j false) (seat j true) a); seats;
      try (unfold seat; simpl; lia).
    - intros s [-> | ->]; unfold to_high, to_low; seats; rewrite Loop; now compare.
    - unfold chance, plays; cbn [two_class base place fst snd];
      seats; rewrite !Nat.eqb_refl; simpl; field; lra.
  Qed.

  Lemma unplanted_chance s a : arm <> (Nat.div2 s, a) ->
    delta <= chance (tree_shape delta) eps arm s a <= 1 - delta.
  Proof.
    intro; unfold chance; destruct plays eqn:P; [now apply plays_is in P|];
      simpl; destruct Nat.odd; lra.
  Qed.

  (* An action that is not planted, and leads to position j in both classes. *)
  Let edge (i j : nat) : Prop := (j < k)%nat /\
    exists a, (a < actions /\ (i <> 0 \/ a <> B) /\ position_after i a = j)%nat /\ arm <> (i, a).

  Lemma edge_by i j a :
    (j < k /\ a < actions /\ (i <> 0 \/ a <> B) /\ position_after i a = j /\ i <> j)%nat ->
    edge i j.
  Proof. split; [easy|]; exists a; split; [easy|]; intros ->; apply in_loops in Arm; lia. Qed.

  Lemma edge_loop j : (j < k)%nat -> edge j j.
  Proof.
    split; [easy|]; destruct (Nat.eq_dec (snd arm) (B + 1)) as [E | E];
      [exists (B + 2)%nat | exists (B + 1)%nat]; (split; [moves | intros ->; simpl in E; lia]).
  Qed.

  Lemma tree_walks i j : (j < k)%nat -> walk edge (S (depth B k)) i j.
  Proof.
    intro; apply (walk_on _ 1 _ _ O).
    - destruct i; [constructor|]; eapply by_edge; [apply (edge_by _ O B); moves | constructor].
    - apply walk_down; auto; intros c C; destruct (child_of_parent B Wide c (proj1 C)) as (b & ?).
      apply (edge_by _ _ b); moves.
  Qed.

  Let Step s a S A target V u w :=
    planting_descends tree_flips s a S A eps arm target V u w tree_room.

  (* A round that ends at the target with probability at least delta, and otherwise where V is 1/delta. *)
  Lemma last_rounds target V s a : (s < states)%nat -> (a < actions)%nat -> arm <> (Nat.div2 s, a) ->
    1 / delta <= V s -> to_high s a = target /\ V (to_low s a) = 1 / delta \/
      to_low s a = target /\ V (to_high s a) = 1 / delta -> descends states M target V s a.
  Proof.
    intros S A ?%unplanted_chance ? Ends.
    assert (delta * (1 / delta) = 1) by (field; lra); assert (0 < 1 / delta) by nra.
    destruct Ends as [[<- E] | [<- E]];
      [apply (Step _ _ S A _ _ 0 (1 / delta)) | apply (Step _ _ S A _ _ (1 / delta) 0)];
      cbn [tree_shape two_class rise fall snd]; rewrite ?off_target;
        try nra; rewrite <- E; apply off_below; lra.
  Qed.

  Lemma early_round target V s a : (s < states)%nat -> (a < actions)%nat ->
    0 <= V (to_high s a) <= V s - 1 -> 0 <= V (to_low s a) <= V s - 1 -> descends states M target V s a.
  Proof.
    intros S A [High ?] [Low ?]; apply (off_below target) in High, Low.
    apply (Step _ _ S A _ _ (V s - 1) (V s - 1)); simpl; lra.
  Qed.

  Theorem tree_diameter : diameter_at_most states actions M (INR (depth B k) + 1 / delta).
  Proof.
    assert (0 < 1 / delta) by (apply Rdiv_lt_0_compat; lra).
    pose proof (le_INR _ _ (depth_positive B Wide k (proj1 Sizes))) as Deep; simpl in Deep.
    apply diameter_by_potentials; [apply (planting_is_mdp tree_flips), tree_room | lia | lra |].
    intros target T; destruct (seat_of target) as (t & high & ->);
      destruct (le_lt_dec k t) as [Extra | Inside].
    - assert (t = k /\ high = false) as [-> ->] by (unfold seat in T; destruct high; simpl in T; lia).
      exists (fun s => one (negb (Nat.div2 s =? 0)) + 1 / delta); intros s S _.
      split; [destruct (_ =? _); simpl; lra|]; exists B; split; [lia|].
      assert (arm <> (Nat.div2 s, B))
        by (generalize Arm; intros In E; rewrite E in In; apply in_loops in In; lia).
      assert (Root : position_after (Nat.div2 s) B = O) by moves.
      destruct (Nat.div2 s =? 0) eqn:E; [apply last_rounds | apply early_round]; auto; try lia;
        unfold to_high, to_low; rewrite ?E, ?Root; cbn [andb]; seats;
        try (simpl; lra).
      right; split; [pose proof (seat_bounds k false); now compare | simpl; lra].
    - destruct (distances edge (S k) (S (depth B k)) t) as [distance Route];
        [intros ? ? []; lia | auto using tree_walks |].
      pose (far j := if j =? t then O else pred (distance j)).
      exists (fun s => INR (far (Nat.div2 s)) + 1 / delta); intros s S _.
      destruct (seat_of s) as (j & c & ->); pose proof (seat_bounds j c); seats.
      destruct (Route j) as [Near Next]; [lia|]; pose proof (pos_INR (far j)); split.
      { assert (far j <= depth B k)%nat as ?%le_INR by (unfold far; compare); lra. }
      assert (exists next, edge j next /\ (next = t \/ far next < far j)%nat)
        as (next & (_ & a & (A & Plain & Move) & Unplanted) & Progress).
      { destruct (Nat.eq_dec j t) as [-> | Away]; [eauto using edge_loop|].
        destruct (Next Away) as (next & Edge & ?); exists next; split; [easy|]; unfold far; compare.
        destruct (Route next) as [_ Further]; [destruct Edge; lia|]; destruct Further; lia. }
      assert (Ends : to_high (seat j c) a = seat next true /\ to_low (seat j c) a = seat next false).
      { unfold to_high, to_low; seats; rewrite Move; now compare. }
      exists a; split; [easy|]; pose proof (pos_INR (far next)).
      destruct Progress as [-> | Closer%le_INR]; [apply last_rounds | apply early_round];
        rewrite ?S_INR, ?(proj1 Ends), ?(proj2 Ends) in *; seats; auto; try lra.
      unfold far; rewrite Nat.eqb_refl; simpl INR; rewrite Rplus_0_l; destruct high; auto.
  Qed.
End Tree.
