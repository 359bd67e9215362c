(** * The tree of k copies with B arms each (JAO's Figure 4), and its diameter *)

Require Import Reals Lra Lia Arith Bool List.
From JaoVerify Require Import statement totals hitting coins two_class walks.
Open Scope R_scope.

Section Tree.
  Variables k B : nat.

  (* The actions are the arms, the parent, and the children. One with no edge stays put. *)
  Definition tree_move (j a : nat) : nat :=
    if a <? B then j else if a =? B then parent B j
    else if j * B + (a - B) <? k then j * B + (a - B) else j.

  Definition tree_up (s : nat) : nat := seat (Nat.div2 s) true.
  Definition tree_down (s : nat) : nat := seat (Nat.div2 s) false.
  Definition tree_nav (s a : nat) : nat := seat (tree_move (Nat.div2 s) a) false.
  Definition tree_arms : list (nat * nat) :=
    map (fun i => (seat (i / B) false, i mod B)) (seq 0 (k * B)).

  Notation states := (2 * k)%nat.
  Notation actions := (2 * B + 1)%nat.
  Hypothesis Wide : (0 < B)%nat.

  Lemma seat_inside j c : (seat j c < states <-> j < k)%nat.
  Proof. pose proof (seat_bounds j c); lia. Qed.

  Lemma tree_is_gadget : is_gadget states actions Nat.odd tree_up tree_down tree_nav.
  Proof.
    intro s; destruct (seat_of s) as (j & c & ->); unfold tree_up, tree_down, tree_nav; seats.
    intros ?%seat_inside; destruct c; repeat split; seats; try apply seat_inside; auto.
    destruct (divided (j - 1) B Wide); unfold tree_move, parent; compare; nia.
  Qed.

  Lemma tree_arms_count : length tree_arms = (k * B)%nat.
  Proof. unfold tree_arms; now rewrite map_length, seq_length. Qed.

  Lemma tree_arms_apart : NoDup tree_arms.
  Proof.
    apply (numbered_apart _ (fun '(s, a) => B * Nat.div2 s + a)%nat); intro i; seats.
    symmetry; now apply divided.
  Qed.

  Lemma in_tree_arms arm : In arm tree_arms ->
    is_arm states actions Nat.odd tree_up tree_down tree_nav arm /\ (snd arm < B)%nat.
  Proof.
    intros (i & <- & ?%in_seq)%in_map_iff; destruct (divided i B Wide).
    unfold is_arm, tree_up, tree_down, tree_nav, tree_move, snd; seats; rewrite seat_inside; compare.
    repeat split; nia.
  Qed.

  Let edge (i j : nat) : Prop := (j < k)%nat /\ exists a, (B <= a < actions)%nat /\ tree_move i a = j.

  Lemma tree_walks i j : (i < k)%nat -> (j < k)%nat -> walk edge (depth B k + depth B k) i j.
  Proof.
    intros; apply walk_on with O; [apply walk_up | apply walk_down]; auto; intros c C;
      destruct (child_of_parent B Wide c (proj1 C)) as (b & ?); (split; [lia|]);
      [exists B | exists (B + 1 + b)%nat]; unfold tree_move; compare.
  Qed.

  (* A change of class takes x rounds on average, and an edge takes y. *)
  Theorem tree_diameter delta eps arm x y :
    0 < delta -> 0 <= eps -> delta + eps < 1 -> In arm tree_arms ->
    x = 1 + (1 - delta) * x -> y = 1 + delta * (x + y) ->
    diameter_at_most states actions (planted Nat.odd tree_up tree_down tree_nav delta eps arm)
      (2 * x + 2 * INR (depth B k) * y).
  Proof.
    intros Delta Eps Small [Low%arm_is_low Early]%in_tree_arms X Y.
    assert (0 < x) by nra; assert (0 < y) by nra; pose proof (pos_INR (depth B k)).
    pose proof (gadget_flips _ _ _ _ _ _ tree_is_gadget _ _ Delta Eps Small) as Flips.
    pose proof (gadget_room _ _ _ _ _ _ tree_is_gadget _ _ Delta Eps Small _ Low) as Room.
    apply diameter_by_potentials; [apply planted_is_mdp; auto using tree_is_gadget | lia | nra |].
    rewrite planted_is_planting by easy.
    intro target; destruct (seat_of target) as (t & high & ->); intros T%seat_inside.
    destruct (distances edge k (depth B k + depth B k) t) as [distance Route];
      [now intros ? ? [] | auto using tree_walks |].
    pose (V s := INR (distance (Nat.div2 s)) * y + (one (Nat.odd s) + one high) * x).
    assert (Positive : forall s, one high * x <= V s /\ 0 <= V s).
    { intro s; pose proof (Rmult_le_pos _ y (pos_INR (distance (Nat.div2 s)))).
      unfold V; destruct (Nat.odd s), high; simpl; lra. }
    assert (Below : forall s, off (seat t high) V s <= V s) by (intro; apply off_below, Positive).
    exists V; intros s S Away; pose proof (planting_descends Flips s) as Step.
    destruct (seat_of s) as (j & c & ->);
      destruct (Route j) as [Near%le_INR Next]; [now apply (seat_inside j c)|].
    split; [split; [apply Positive|]|].
    { rewrite plus_INR in Near; apply (Rmult_le_compat_r y) in Near; [|lra].
      unfold V; seats; destruct c, high; simpl; lra. }
    unfold chance, tree_up, tree_down, tree_nav in Step;
      cbn [shape_of two_class rise fall base snd] in Step; seats.
    destruct c; [|destruct (Nat.eq_dec j t) as [-> | (next & (_ & a & A & <-) & Closer%le_INR)%Next]].
    - exists O; split; [lia|]; eapply Step; auto; [lia|].
      destruct plays eqn:P; [apply plays_is in P as ->; simpl in Low; now seats|].
      unfold V; seats; simpl; lra.
    - destruct high; [|easy]; exists O; split; [lia|].
      eapply (Step _ S _ _ _ _ _ 0); auto; [now rewrite off_target; right|].
      unfold tree_move; compare; destruct (Positive (seat t false)) as [Least _].
      destruct plays; simpl in *; nra.
      Unshelve. lia.
    - exists a; split; [easy|]; eapply Step; auto; [easy|].
      destruct plays eqn:P; [apply plays_is in P as ->; simpl in Early; lia|].
      rewrite S_INR in Closer; apply (Rmult_le_compat_r ((1 - delta) * y)) in Closer; [|nra].
      unfold V; seats; simpl; lra.
  Qed.
End Tree.
