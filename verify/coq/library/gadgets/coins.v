(** * MDPs in which each round tosses one coin, which decides the class of the next round *)

Require Import Reals Lra Lia Arith Bool List.
From JaoVerify Require Import meaning statement totals history chain_rule hitting.
Open Scope R_scope.

(* An outcome is a reward and a next state. *)
Definition surely (outcome : nat * nat) (r t : nat) : R :=
  one (r =? fst outcome) * one (t =? snd outcome).

Definition coin (p : R) (heads tails : nat * nat) (r t : nat) : R :=
  p * surely heads r t + (1 - p) * surely tails r t.

Lemma surely_cases o r t : o = (r, t) /\ surely o r t = 1 \/ o <> (r, t) /\ surely o r t = 0.
Proof.
  destruct o as [r' t']; unfold surely; simpl.
  destruct (Nat.eqb_spec r r'), (Nat.eqb_spec t t'); [left | right ..];
    split; simpl; congruence || ring.
Qed.

Lemma coin_support p heads tails r t : 0 < coin p heads tails r t -> heads = (r, t) \/ tails = (r, t).
Proof.
  unfold coin; destruct (surely_cases heads r t) as [[] | [_ ->]], (surely_cases tails r t) as [[] | [_ ->]];
    auto; lra.
Qed.

Lemma coin_sides p heads tails : heads <> tails ->
  coin p heads tails (fst heads) (snd heads) = p /\ coin p heads tails (fst tails) (snd tails) = 1 - p.
Proof.
  destruct heads as [r t], tails as [r' t']; unfold coin; simpl; intro.
  repeat match goal with |- context [surely ?o ?r ?t] =>
    destruct (surely_cases o r t) as [[? ->] | [? ->]]; try congruence end; lra.
Qed.

Record shape := {
  class_of : rounds -> nat -> bool;  (* true for class 1 *)
  base : nat -> R;                   (* the probability of class 1 next, where nothing is planted *)
  rise : nat -> nat -> nat * nat;    (* the outcome that leads to class 1 *)
  fall : nat -> nat -> nat * nat;    (* the outcome that leads to class 0 *)
  place : nat -> nat }.              (* an arm is a place and an action *)

Definition plays (G : shape) (arm : nat * nat) (s a : nat) : bool :=
  (place G s =? fst arm) && (a =? snd arm).

Lemma plays_is G arm s a : plays G arm s a = true <-> arm = (place G s, a).
Proof.
  destruct arm; unfold plays; simpl; rewrite andb_true_iff, !Nat.eqb_eq.
  split; [intros [] | intros [=]]; now subst.
Qed.

Definition chance G eps arm s a : R := base G s + eps * one (plays G arm s a).

Definition planting G eps arm : mdp := fun s a => coin (chance G eps arm s a) (rise G s a) (fall G s a).

Section Coins.
  Variables (states actions : nat) (G : shape) (delta : R).

  Definition leads (s a : nat) (outcome : nat * nat) (class : bool) : Prop :=
    (fst outcome < 2)%nat /\ (snd outcome < states)%nat /\
    forall h, class_of G ((s, a, fst outcome) :: h) (snd outcome) = class.

  (* Without a planting, the class changes with probability delta. *)
  Record flips : Prop := {
    rate_range : 0 < delta < 1;
    base_is : forall h s, base G s = if class_of G h s then 1 - delta else delta;
    outcomes : forall s a, (s < states)%nat -> (a < actions)%nat ->
      leads s a (rise G s a) true /\ leads s a (fall G s a) false }.

  Definition has_room eps arm : Prop := forall s a, 0 < chance G eps arm s a < 1.

  Hypothesis Flips : flips.

  Lemma room_for eps arm :
    0 <= eps -> (forall s a, plays G arm s a = true -> base G s + eps < 1) -> has_room eps arm.
  Proof.
    intros ? H s a; specialize (H s a); pose proof (rate_range Flips); unfold chance.
    rewrite (base_is Flips nil) in *; destruct plays, class_of; simpl; try specialize (H eq_refl); lra.
  Qed.

  Lemma room_unplanted arm : has_room 0 arm.
  Proof.
    apply room_for; [lra|]; intros; rewrite (base_is Flips nil); pose proof (rate_range Flips).
    destruct class_of; lra.
  Qed.

  Section Row.
    Variables (s a : nat).
    Hypotheses (State : (s < states)%nat) (Action : (a < actions)%nat).

    Lemma mean_planting eps arm f : mean states (planting G eps arm) s a f =
      chance G eps arm s a * f (fst (rise G s a)) (snd (rise G s a)) +
      (1 - chance G eps arm s a) * f (fst (fall G s a)) (snd (fall G s a)).
    Proof.
      assert (Pick : forall o c, leads s a o c ->
        f (fst o) (snd o) = total 2 (fun r => total states (fun t => surely o r t * f r t))).
      { intros o c (Reward & Next & _); rewrite <- (total_pick 2 _ (fun r => f r (snd o)) Reward).
        apply total_ext; intros r _; rewrite <- (total_pick _ _ (f r) Next), <- total_scale.
        apply total_ext; intros; unfold surely; ring. }
      destruct (outcomes Flips s a State Action) as [->%Pick ->%Pick].
      rewrite <- !total_scale, <- total_plus; apply total_ext; intros.
      rewrite <- !total_scale, <- total_plus; apply total_ext; intros; unfold planting, coin; ring.
    Qed.

    Lemma planting_descends eps arm target V u w : has_room eps arm ->
      off target V (snd (rise G s a)) <= u -> off target V (snd (fall G s a)) <= w ->
      1 + chance G eps arm s a * u + (1 - chance G eps arm s a) * w <= V s ->
      descends states (planting G eps arm) target V s a.
    Proof. intro Room; specialize (Room s a); unfold descends; rewrite mean_planting; nra. Qed.

    Lemma outcomes_differ : rise G s a <> fall G s a.
    Proof.
      destruct (outcomes Flips s a State Action) as [(_ & _ & Rise) (_ & _ & Fall)].
      specialize (Rise nil); specialize (Fall nil); congruence.
    Qed.

    Lemma planting_covers eps arm eps' arm' r t : has_room eps' arm' ->
      0 < planting G eps arm s a r t -> 0 < planting G eps' arm' s a r t.
    Proof.
      intros Room Side%coin_support; specialize (Room s a); unfold planting.
      destruct (coin_sides (chance G eps' arm' s a) _ _ outcomes_differ) as [Heads Tails].
      destruct Side as [E | E]; rewrite E in *; simpl in *; lra.
    Qed.

    Lemma planting_divergence eps arm eps' arm' :
      row_divergence states (planting G eps arm) (planting G eps' arm') s a =
      kl (chance G eps arm s a) (chance G eps' arm' s a).
    Proof.
      unfold row_divergence; rewrite mean_planting; unfold planting.
      destruct (coin_sides (chance G eps arm s a) _ _ outcomes_differ) as [-> ->].
      now destruct (coin_sides (chance G eps' arm' s a) _ _ outcomes_differ) as [-> ->].
    Qed.
  End Row.

  Lemma planting_is_mdp eps arm : has_room eps arm -> is_mdp states actions (planting G eps arm).
  Proof.
    intros Room s a ? ?; split; [|rewrite mean_planting by easy; ring].
    intros r t; specialize (Room s a); unfold planting, coin.
    destruct (surely_cases (rise G s a) r t) as [[_ ->] | [_ ->]],
      (surely_cases (fall G s a) r t) as [[_ ->] | [_ ->]]; lra.
  Qed.

  (* The mean of something that depends on the outcome through its class alone. *)
  Lemma ahead_by_class eps arm L start x g (value : bool -> R) :
    possible states actions (planting G eps arm) L start x ->
    (forall r t, g (after x r) t = value (class_of G (after x r) t)) ->
    let p := chance G eps arm (state x) (action x) in
    ahead states (planting G eps arm) g x = p * value true + (1 - p) * value false.
  Proof.
    intros (S & A & _) Value; unfold ahead; rewrite mean_planting, !Value by easy; unfold after.
    now destruct (outcomes Flips _ _ S A) as [(_ & _ & ->) (_ & _ & ->)].
  Qed.
End Coins.

Lemma kl_same p : 0 < p < 1 -> kl p p = 0.
Proof. intro; unfold kl, Rdiv; rewrite !Rinv_r, ln_1; lra. Qed.

Lemma kl_mirror p e : kl (1 - p) (1 - p + e) = kl p (p - e).
Proof. unfold kl; rewrite Rplus_comm; do 3 f_equal; try f_equal; ring. Qed.

Arguments rate_range {states actions G delta}.
Arguments base_is {states actions G delta}.
Arguments room_for {states actions G delta}.
Arguments room_unplanted {states actions G delta}.
Arguments mean_planting {states actions G delta}.
Arguments planting_descends {states actions G delta}.
Arguments planting_covers {states actions G delta}.
Arguments planting_divergence {states actions G delta}.
Arguments planting_is_mdp {states actions G delta}.
Arguments ahead_by_class {states actions G delta}.
