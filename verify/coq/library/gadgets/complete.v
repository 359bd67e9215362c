(** * The gadget of diameter 1: every state leads to every other, and the rewards are coin tosses

    The class of a round is the reward of the round before, and 1 in the first round. *)

Require Import Reals Lra Lia Arith Bool List.
From JaoVerify Require Import statement totals history hitting gain coins walks.
Open Scope R_scope.

Section Complete.
  Variables states actions : nat.

  Definition jump (s a : nat) : nat := if a <? states then a else s.

  Definition complete_shape : shape := {|
    class_of h _ := match h with (_, _, O) :: _ => false | _ => true end;
    base _ := 1 / 2;
    rise s a := (1%nat, jump s a);
    fall s a := (O, jump s a);
    place s := s |}.

  Definition stay (i : nat) : nat * nat :=
    (i mod states, if i / states =? 0 then i mod states else states + i / states - 1)%nat.
  Definition stays : list (nat * nat) := map stay (seq 0 (states * (actions - states + 1))).

  Lemma stays_count : length stays = (states * (actions - states + 1))%nat.
  Proof. unfold stays; now rewrite map_length, seq_length. Qed.

  Lemma complete_flips : flips states actions complete_shape (1 / 2).
  Proof.
    split; [lra | intros; destruct class_of; simpl; lra |].
    intros; repeat split; simpl; auto; unfold jump; compare.
  Qed.

  Hypothesis Sizes : (0 < states <= actions)%nat.

  Lemma stays_apart : NoDup stays.
  Proof.
    apply (numbered_apart _ (fun '(s, a) => if a <? states then s else states * (a + 1 - states) + s)%nat).
    intro i; destruct (divided i states); [easy|]; unfold stay.
    destruct (Nat.eqb_spec (i / states) 0); compare; nia.
  Qed.

  Lemma in_stays s a : In (s, a) stays -> (s < states /\ a < actions /\ jump s a = s)%nat.
  Proof.
    intros (i & [<- <-]%pair_equal_spec & ?%in_seq)%in_map_iff; destruct (divided i states); [easy|].
    assert (i / states < actions - states + 1)%nat by nia.
    destruct (Nat.eqb_spec (i / states) 0); unfold jump; compare.
  Qed.

  Variables (eps : R) (arm : nat * nat).
  Hypothesis Eps : 0 <= eps < 1 / 2.
  Notation M := (planting complete_shape eps arm).

  Lemma complete_room : has_room complete_shape eps arm.
  Proof. apply (room_for complete_flips); simpl; intros; lra. Qed.

  Let Mdp := planting_is_mdp complete_flips _ _ complete_room.

  Theorem complete_gain : In arm stays -> attains states actions M (1 / 2 + eps).
  Proof.
    intro Arm; rewrite (surjective_pairing arm) in Arm; apply in_stays in Arm as (S & A & Loop).
    apply (stationary_gain _ _ _ (fun _ => snd arm) (eq (fst arm)) (fun _ => 0) _ 0 Mdp)
      with (fst arm); auto.
    intros s <-; repeat split; try easy; try lra.
    - now intros r t [[= _ <-] | [= _ <-]]%coin_support.
    - rewrite (mean_planting complete_flips _ _ S A); unfold chance, plays; simpl.
      rewrite !Nat.eqb_refl; simpl; ring.
  Qed.

  Theorem complete_diameter : diameter_at_most states actions M 1.
  Proof.
    apply (diameter_by_potentials _ _ _ Mdp); [lia | lra |]; intros target T; exists (fun _ => 1).
    intros s S _; split; [lra|]; exists target; split; [lia|]; unfold descends.
    rewrite (mean_planting complete_flips) by lia; simpl; unfold jump; compare; rewrite off_target; lra.
  Qed.

  Theorem complete_reward L start T : is_run states actions M L start ->
    reward states actions M L T nil start <=
    total T (fun n => probability states actions M L start n (fun x => class_of complete_shape (past x) (state x))).
  Proof.
    intro Run; set (W n := probability _ _ _ _ _ n _);
      pose (class h s := one (class_of complete_shape h s)).
    assert (W O = 1) by apply (expect_first Run class).
    assert (W T <= 1) by now apply probability_range.
    rewrite reward_by_law, (total_ext _ _ (fun n => W (S n))), total_shift; [lra | | easy].
    intros n _; symmetry; refine (eq_trans (expect_next Run n class) _).
    apply expect_ext; [easy|]; intros x (S & A & _); unfold ahead, pay.
    now rewrite !(mean_planting complete_flips _ _ S A).
  Qed.
End Complete.
