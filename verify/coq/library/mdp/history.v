(** * The law of the history, for any finite MDP and learner *)

Require Import Reals Lra Lia Arith List.
From JaoVerify Require Import statement totals divergence.
Import ListNotations.
Open Scope R_scope.

Definition rounds := list (nat * nat * nat).

(* The history up to and including an action, whose outcome is not yet known. *)
Record moment := Moment { past : rounds; state : nat; action : nat }.

Definition after (x : moment) (r : nat) : rounds := (state x, action x, r) :: past x.

Section Moments.
  Variables states actions : nat.

  Definition moments_after (h : rounds) : list moment :=
    flat_map (fun s => map (Moment h s) (seq 0 actions)) (seq 0 states).

  (* All those of round n+1. *)
  Fixpoint moments (n : nat) : list moment :=
    match n with
    | O => moments_after []
    | S k => flat_map (fun x => flat_map (fun r => moments_after (after x r)) (seq 0 2)) (moments k)
    end.

  Lemma sum_moments_after h f :
    sum_over (moments_after h) f = total states (fun s => total actions (fun a => f (Moment h s a))).
  Proof.
    unfold moments_after; rewrite sum_over_flat_map, sum_over_seq; apply total_ext; intros.
    now rewrite sum_over_map, sum_over_seq.
  Qed.

  Definition fits (h : rounds) : Prop :=
    Forall (fun '(s, a, _) => (s < states)%nat /\ (a < actions)%nat) h.

  Lemma in_moments n : forall x, In x (moments n) ->
    (state x < states)%nat /\ (action x < actions)%nat /\ fits (past x) /\ length (past x) = n.
  Proof.
    assert (Last : forall h x, In x (moments_after h) ->
      (state x < states)%nat /\ (action x < actions)%nat /\ past x = h).
    { intros h x (s & ?%in_seq & (a & <- & ?%in_seq)%in_map_iff)%in_flat_map; now simpl. }
    induction n as [|n IH]; intro x.
    - intros (? & ? & ->)%Last; repeat split; auto; constructor.
    - intros (y & (? & ? & ? & <-)%IH & (r & _ & (? & ? & ->)%Last)%in_flat_map)%in_flat_map.
      repeat split; auto; now constructor.
  Qed.
End Moments.

Section Law.
  Variables (states actions : nat) (M : mdp) (L : learner) (start : nat).

  (* The probability of the rounds h, and then of the state t. *)
  Fixpoint reach (h : rounds) (t : nat) : R :=
    match h with
    | [] => one (t =? start)
    | (s, a, r) :: earlier => reach earlier s * L earlier s a * M s a r t
    end.

  Definition law (x : moment) : R := reach (past x) (state x) * L (past x) (state x) (action x).

  Definition expect (n : nat) (f : moment -> R) : R := average (moments states actions n) law f.

  Definition probability (n : nat) (event : moment -> bool) : R := expect n (fun x => one (event x)).

  (* The mean over the learner's action. *)
  Definition choosing (f : moment -> R) h s := total actions (fun a => L h s a * f (Moment h s a)).

  (* The mean over the outcome of the action. *)
  Definition ahead (g : rounds -> nat -> R) (x : moment) : R :=
    mean states M (state x) (action x) (fun r t => g (after x r) t).

  Definition before (g : rounds -> nat -> R) (x : moment) : R := g (past x) (state x).

  Definition pay (x : moment) : R := mean states M (state x) (action x) (fun r _ => INR r).

  Definition possible (x : moment) : Prop :=
    (state x < states)%nat /\ (action x < actions)%nat /\ fits states actions (past x) /\ 0 < law x.

  Lemma expect_plus n f g : expect n (fun x => f x + g x) = expect n f + expect n g.
  Proof. unfold expect, average; rewrite <- sum_over_plus; apply sum_over_ext; intros; ring. Qed.

  Lemma expect_scale n c f : expect n (fun x => c * f x) = c * expect n f.
  Proof. unfold expect, average; rewrite <- sum_over_scale; apply sum_over_ext; intros; ring. Qed.

  Lemma expect_total n m f :
    total m (fun i => expect n (f i)) = expect n (fun x => total m (fun i => f i x)).
  Proof.
    induction m as [|m IH]; simpl; [|now rewrite expect_plus, IH].
    unfold expect, average; induction (moments _ _ _); simpl; lra.
  Qed.

  Lemma expect_S n f : expect (S n) f = expect n (ahead (choosing f)).
  Proof.
    unfold expect, average; cbn [moments]; rewrite sum_over_flat_map; apply sum_over_ext; intros x _.
    unfold ahead, mean, choosing; rewrite sum_over_flat_map, sum_over_seq, <- total_scale.
    apply total_ext; intros r _; rewrite sum_moments_after, <- total_scale; apply total_ext; intros t _.
    rewrite <- !total_scale; apply total_ext; intros; unfold law; simpl; ring.
  Qed.

  (* What the lemmas below assume. *)
  Record is_run : Prop := {
    run_mdp : is_mdp states actions M;
    run_learner : is_learner actions L;
    run_start : (start < states)%nat }.

  Hypothesis Run : is_run.

  Lemma expect_O f : expect 0 f = choosing f [] start.
  Proof.
    unfold expect, average; cbn [moments]; rewrite sum_moments_after.
    rewrite <- (total_pick states start (choosing f [])) by apply Run; apply total_ext; intros.
    unfold choosing; rewrite <- total_scale; apply total_ext; intros; unfold law; simpl; ring.
  Qed.

  Lemma reach_nonnegative h : fits states actions h -> forall t, 0 <= reach h t.
  Proof.
    induction 1 as [|[[s a] r] h [] _ IH]; intro t; simpl; [apply one_range|].
    repeat apply Rmult_le_pos; [apply IH | apply Run | now apply (run_mdp Run)].
  Qed.

  Lemma law_nonnegative n x : In x (moments states actions n) -> 0 <= law x.
  Proof. intros ?%in_moments; apply Rmult_le_pos; [now apply reach_nonnegative | apply Run]. Qed.

  Lemma expect_le n f g : (forall x, possible x -> f x <= g x) -> expect n f <= expect n g.
  Proof.
    intro H; apply sum_over_le; intros x I; destruct (law_nonnegative n x I) as [| <-]; [|lra].
    apply in_moments in I; apply Rmult_le_compat_l; [lra | now apply H].
  Qed.

  Lemma expect_ext n f g : (forall x, possible x -> f x = g x) -> expect n f = expect n g.
  Proof. intro H; apply Rle_antisym; apply expect_le; intros; rewrite H by easy; lra. Qed.

  Lemma choosing_before g h s : choosing (before g) h s = g h s.
  Proof.
    transitivity (g h s * total actions (L h s)); [|rewrite (proj2 (run_learner Run h s)); ring].
    rewrite <- total_scale; apply total_ext; intros; apply Rmult_comm.
  Qed.

  Lemma expect_first g : expect 0 (before g) = g [] start.
  Proof. now rewrite expect_O, choosing_before. Qed.

  Lemma expect_next n g : expect (S n) (before g) = expect n (ahead g).
  Proof.
    rewrite expect_S; apply expect_ext; intros x (? & ? & _).
    apply (mean_ext _ actions); auto using choosing_before; apply Run.
  Qed.

  Lemma expect_constant n c : expect n (fun _ => c) = c.
  Proof.
    induction n as [|n IH]; [apply (expect_first (fun _ _ => c))|].
    refine (eq_trans (expect_next n (fun _ _ => c)) (eq_trans _ IH)).
    apply expect_ext; intros x (? & ? & _); unfold ahead;
      apply (mean_constant _ actions); auto; apply Run.
  Qed.

  Theorem law_is_distribution n : is_distribution (moments states actions n) law.
  Proof.
    split; [apply law_nonnegative|]; rewrite <- (expect_constant n 1).
    apply sum_over_ext; intros; ring.
  Qed.

  Lemma probability_range n event : 0 <= probability n event <= 1.
  Proof.
    rewrite <- (expect_constant n 0), <- (expect_constant n 1).
    split; apply expect_le; intros; apply one_range.
  Qed.

  Lemma expect_affine n f c c1 f1 c2 f2 : (forall x, possible x -> f x = c + c1 * f1 x + c2 * f2 x) ->
    expect n f = c + c1 * expect n f1 + c2 * expect n f2.
  Proof. intro H; now rewrite (expect_ext _ _ _ H), !expect_plus, !expect_scale, expect_constant. Qed.

  (* Events that exclude each other, within a larger one. *)
  Lemma probability_exclusive n m (event : nat -> moment -> bool) within :
    (forall i j x, (i < m)%nat -> (j < m)%nat -> event i x = true -> event j x = true -> i = j) ->
    (forall i x, (i < m)%nat -> event i x = true -> within x = true) ->
    total m (fun i => probability n (event i)) <= probability n within.
  Proof.
    intros Apart Inside; unfold probability; rewrite (expect_total n m (fun i x => one (event i x))).
    apply expect_le; intros x _; destruct (within x) eqn:W; [apply total_exclusive; eauto|].
    rewrite total_zero; [simpl; lra|]; intros i I; destruct (event i x) eqn:E; [|easy].
    rewrite (Inside i) in W; easy.
  Qed.

  (* A quantity is its first value, and then the sum of its mean increments. *)
  Lemma accumulate g increment : (forall x, possible x -> ahead g x = before g x + increment x) ->
    forall n, expect n (before g) = g [] start + total n (fun j => expect j increment).
  Proof.
    intros H n; induction n as [|n IH]; cbn [total]; [rewrite expect_first; ring|].
    rewrite expect_next, (expect_ext _ _ _ H), expect_plus, IH; ring.
  Qed.

  Lemma expect_choosing n f : expect n (before (choosing f)) = expect n f.
  Proof. destruct n; [now rewrite expect_first, expect_O | now rewrite expect_next, expect_S]. Qed.

  (* The reward that the statement defines backwards is the one that the law gives. *)
  Theorem reward_by_law T : reward states actions M L T [] start = total T (fun n => expect n pay).
  Proof.
    enough (Split : forall n k, reward states actions M L (n + k) [] start =
      total n (fun j => expect j pay) + expect n (before (reward states actions M L k))).
    { rewrite <- (Nat.add_0_r T) at 1; rewrite Split; unfold before; simpl.
      rewrite expect_constant; ring. }
    induction n as [|n IH]; intro k; [rewrite expect_first; simpl; ring|].
    rewrite Nat.add_succ_comm, IH, expect_next; cbn [total];
      rewrite Rplus_assoc, <- expect_plus; f_equal.
    symmetry; rewrite <- expect_choosing; apply expect_ext; intros x _; apply total_ext; intros a _.
    now rewrite mean_plus.
  Qed.

  (* How many of the rounds h were at such a state and action. *)
  Definition visits (pair : nat -> nat -> bool) (h : rounds) : R :=
    sum_over h (fun '(s, a, _) => one (pair s a)).

  Lemma visits_range pair h : 0 <= visits pair h <= INR (length h).
  Proof.
    unfold visits; induction h as [|[[s a] r] h]; [simpl; lra|].
    cbn [length sum_over]; rewrite S_INR; pose proof (one_range (pair s a)); lra.
  Qed.

  Lemma expect_visits pair n : expect n (fun x => visits pair (past x)) =
    total n (fun j => probability j (fun x => pair (state x) (action x))).
  Proof.
    rewrite <- Rplus_0_l; apply (accumulate (fun h _ => visits pair h)); intros x (? & ? & _).
    rewrite Rplus_comm; unfold ahead, visits; simpl; apply (mean_constant _ actions); auto; apply Run.
  Qed.
End Law.

Arguments run_mdp {states actions M L start}.
Arguments reach_nonnegative {states actions M L start}.
Arguments expect_ext {states actions M L start}.
Arguments expect_first {states actions M L start}.
Arguments expect_next {states actions M L start}.
Arguments expect_affine {states actions M L start}.
Arguments probability_range {states actions M L start}.
Arguments probability_exclusive {states actions M L start}.
Arguments accumulate {states actions M L start}.
