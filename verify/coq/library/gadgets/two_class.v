(** * Gadgets in which the class belongs to the state, and is the reward *)

Require Import Reals Lra Lia Arith Bool List FunctionalExtensionality.
From JaoVerify Require Import statement totals history gain coins experiment.
Open Scope R_scope.

Definition two_class (high : nat -> bool) (to_high to_low : nat -> nat -> nat) place (delta : R) :
  shape := {|
  class_of _ := high;
  base s := if high s then 1 - delta else delta;
  rise s a := (Nat.b2n (high s), to_high s a);
  fall s a := (Nat.b2n (high s), to_low s a);
  place := place |}.

Section TwoClass.
  Variables (states actions : nat) (high : nat -> bool) (to_high to_low : nat -> nat -> nat).
  Variables (place : nat -> nat) (delta : R).
  Let G := two_class high to_high to_low place delta.

  Lemma two_class_flips : 0 < delta < 1 ->
    (forall s a, (s < states)%nat -> (a < actions)%nat ->
      (to_high s a < states)%nat /\ high (to_high s a) = true /\
      (to_low s a < states)%nat /\ high (to_low s a) = false) ->
    flips states actions G delta.
  Proof.
    intros ? H; split; [easy .. | intros s a S A].
    destruct (H s a S A) as (? & ? & ? & ?); repeat split; simpl; auto; destruct (high s); simpl; lia.
  Qed.

  Hypothesis Flips : flips states actions G delta.
  Variables (eps : R) (arm : nat * nat).
  Hypothesis Room : has_room G eps arm.

  Lemma two_class_reward L start T : is_run states actions (planting G eps arm) L start ->
    reward states actions (planting G eps arm) L T nil start =
    total T (fun n => probability states actions (planting G eps arm) L start n (fun x => high (state x))).
  Proof.
    intro Run; rewrite reward_by_law by easy; apply total_ext; intros n _.
    apply expect_ext; [easy|]; intros x (S & A & _); unfold pay.
    rewrite (mean_planting Flips _ _ S A); simpl; destruct (high _); simpl; ring.
  Qed.

  (* Action a moves between two states, and g is the stationary probability of the upper one. *)
  Lemma two_class_gain lower upper a g :
    (lower < states)%nat -> (upper < states)%nat -> (a < actions)%nat ->
    high lower = false -> high upper = true ->
    (forall s, s = lower \/ s = upper -> to_high s a = upper /\ to_low s a = lower) ->
    g * (1 - chance G eps arm upper a) = (1 - g) * chance G eps arm lower a ->
    attains states actions (planting G eps arm) g.
  Proof.
    intros Lower Upper A Low High Moves Balance; pose proof (Room lower a).
    set (p := chance G eps arm lower a) in *.
    apply (stationary_gain _ _ _ (fun _ => a) (fun s => s = lower \/ s = upper)
      (fun s => one (high s) * (g / p)) g (Rabs (g / p))) with lower; auto.
    { now apply (planting_is_mdp Flips). }
    intros s Inside; destruct (Moves s Inside) as [Up Down].
    assert (S : (s < states)%nat) by (destruct Inside; now subst); split; [easy | split; [|split]].
    - unfold Rabs; destruct Rcase_abs, (high s); simpl; lra.
    - intros r t [[= _ <-] | [= _ <-]]%coin_support; auto.
    - rewrite (mean_planting Flips _ _ S A); cbn [G two_class rise fall fst snd].
      rewrite Up, Down, Low, High; destruct Inside as [-> | ->]; rewrite ?Low, ?High; simpl.
      + fold G p; field; lra.
      + fold G; apply (Rmult_eq_reg_r p); [field_simplify|]; lra.
  Qed.
End TwoClass.

(** ** The gadgets of the statement *)

Section Planted.
  Variables (states actions : nat) (high : nat -> bool)
    (up down : nat -> nat) (nav : nat -> nat -> nat).

  Definition shape_of : R -> shape :=
    two_class high (fun s _ => if high s then s else up s)
      (fun s a => if high s then down s else nav s a)
      (fun s => s).

  Lemma planted_is_planting delta eps arm : high (fst arm) = false ->
    planted high up down nav delta eps arm = planting (shape_of delta) eps arm.
  Proof.
    intro Low; extensionality s; extensionality a; extensionality r; extensionality t.
    unfold planted, planting, coin, chance, surely, plays; simpl.
    destruct (high s) eqn:High; simpl; [|ring].
    destruct (Nat.eqb_spec s (fst arm)); [congruence | simpl; ring].
  Qed.

  Hypothesis Gadget : is_gadget states actions high up down nav.
  Variables delta eps : R.
  Hypotheses (Delta : 0 < delta) (Eps : 0 <= eps) (Small : delta + eps < 1).

  Lemma gadget_flips : flips states actions (shape_of delta) delta.
  Proof.
    apply two_class_flips; [lra|]; intros s a S A; pose proof (Gadget s S) as H.
    destruct (high s) eqn:?; [tauto|]; destruct H as (? & ? & H); specialize (H a A); tauto.
  Qed.

  Lemma gadget_room arm : high (fst arm) = false -> has_room (shape_of delta) eps arm.
  Proof.
    intro Low; apply (room_for gadget_flips); [easy|].
    intros s a ->%plays_is; simpl in *; now rewrite Low.
  Qed.

  Lemma arm_is_low arm : is_arm states actions high up down nav arm -> high (fst arm) = false.
  Proof. destruct arm; simpl; tauto. Qed.

  Theorem planted_is_mdp arm : high (fst arm) = false ->
    is_mdp states actions (planted high up down nav delta eps arm).
  Proof.
    intro; rewrite planted_is_planting by easy; now apply (planting_is_mdp gadget_flips), gadget_room.
  Qed.

  Theorem planted_gain arm : is_arm states actions high up down nav arm ->
    attains states actions (planted high up down nav delta eps arm) ((delta + eps) / (2 * delta + eps)).
  Proof.
    destruct arm as [s a]; intros (S & A & Low & Loop & Back); rewrite planted_is_planting by easy.
    pose proof (Gadget s S) as H; rewrite Low in H; destruct H as (Up & High & _).
    apply (two_class_gain _ _ _ _ _ _ _ gadget_flips _ _ (gadget_room (s, a) Low) s (up s) a); auto.
    - intros t [-> | ->]; now rewrite ?Low, ?High.
    - unfold chance, plays; simpl; rewrite Low, High, !Nat.eqb_refl.
      destruct (Nat.eqb_spec (up s) s); [congruence | simpl; field; lra].
  Qed.
End Planted.
