(** * The symbols that the built-in theories share, as quantities of one experiment

    The symbol W of a theory is [the_W], and part 2 of its fact one-step is [cited_one_step_2]. *)

Require Import Reals Lra Lia Arith List.
From JaoVerify Require Import meaning numbers ranges statement totals history coins experiment walks.
Open Scope R_scope.

(* A theory counts arms and rounds with real numbers that are integers. *)
Definition index (x : R) : nat := Z.to_nat (Int_part x).

Lemma index_INR n : index (INR n) = n.
Proof. apply count_INR. Qed.

Lemma index_next n : index (INR n + 1) = S n.
Proof. now rewrite <- S_INR, index_INR. Qed.

Lemma index_0 : index 0 = O.
Proof. apply (index_INR 0). Qed.

Lemma sum_total n f g : (forall j, f (INR j) = g j) -> sum 0 (INR n - 1) f = total n g.
Proof.
  intro E; unfold sum, over; rewrite (count_is _ _ n) by ring.
  induction n; simpl; [easy|]; now rewrite IHn, Rplus_0_l, E.
Qed.

Lemma maximum_attained n f :
  (0 < n)%nat -> exists i, (i < n)%nat /\ maximum 0 (INR n - 1) f = f (INR i).
Proof.
  intro; unfold maximum, over; rewrite (count_is _ _ n) by ring.
  enough (Some : forall k, (k <= n)%nat ->
    exists i, (i < n)%nat /\ fold Rmax (f 0) k (fun j => f (0 + j)) = f (INR i)) by auto.
  induction k as [|k IH]; intro; [now exists O|]; simpl; rewrite Rplus_0_l.
  apply Rmax_case; [apply IH; lia | now exists k].
Qed.

Lemma floor_half n : floor (INR n / 2) = INR (n / 2).
Proof.
  pose proof (Nat.div_mod n 2 ltac:(easy)) as E;
    apply (f_equal INR) in E; rewrite plus_INR, mult_INR in E.
  pose proof (pos_INR (n mod 2)); pose proof (lt_INR _ _ (Nat.mod_upper_bound n 2 ltac:(easy))).
  change (INR 2) with (1 + 1) in *; unfold floor, Int_part.
  rewrite <- (tech_up _ (Z.of_nat (n / 2) + 1)); rewrite ?minus_IZR, plus_IZR, <- INR_IZR_INZ; lra.
Qed.

Lemma above_levels B k : (0 < B)%nat -> (0 < k)%nat ->
  INR k > sum 0 (INR (depth B k) - 1) (fun j => power (INR B) j).
Proof.
  intros Wide Some; rewrite (sum_total _ _ (pow (INR B))) by (intro; apply power_INR).
  replace (total _ _) with (INR (nodes B (depth B k))); [now apply lt_INR, depth_spec|].
  induction (depth B k) as [|h IH]; [easy|]; cbn [nodes].
  rewrite plus_INR, mult_INR, IH, <- total_scale;
    pose proof (total_shift h (pow (INR B))); simpl in *; lra.
Qed.

(* The hypotheses of Theorem 5, with what they need in order to be defined. *)
Definition sizes_hold (S A D T : R) : Prop :=
  S >= 10 /\ A >= 10 /\ S > 0 /\ A > 0 /\ ln A <> 0 /\ D >= 20 * ln S / ln A /\
  T >= D * S * A /\ T <> 0 /\ D * S * A / T >= 0.

Lemma ln_positive x : 1 < x -> 0 < ln x.
Proof. intro; rewrite <- ln_1; apply ln_increasing; lra. Qed.

Lemma sizes_from S A D T : (10 <= S)%nat -> (10 <= A)%nat -> D >= 1 ->
  D >= 20 * ln (INR S) / ln (INR A) -> T >= D * INR S * INR A -> sizes_hold (INR S) (INR A) D T.
Proof.
  intros S10%le_INR A10%le_INR ? ? ?; simpl in S10, A10; pose proof (ln_positive (INR A)).
  assert (0 < D * INR S * INR A) by (apply Rmult_lt_0_compat; [apply Rmult_lt_0_compat|]; lra).
  repeat split; try lra; left; apply Rdiv_lt_0_compat; lra.
Qed.

Section Symbols.
  Variable X : experiment.

  Definition the_delta := delta X.
  Definition the_eps := eps X.
  Definition the_m := INR (length (arms X)).
  Definition the_T := INR (horizon X).
  Definition the_rho := one (class_of (gadget X) nil (start X)).

  Definition the_W i n := Pr X (planted_at X (index i)) (index n) (in_class_1 X).
  Definition the_W0 n := Pr X (unplanted X) (index n) (in_class_1 X).
  Definition the_Q i n := Pr X (planted_at X (index i)) (index n) (playing X (index i)).
  Definition the_Q0 i n := Pr X (unplanted X) (index n) (playing X (index i)).
  Definition the_KL i n := divergence_to X (index i) (index n).

  Definition the_d i n := the_W i n - the_W0 n.
  Definition the_R i := sum 0 (the_T - 1) (fun n => the_W i n).
  Definition the_R0 := sum 0 (the_T - 1) (fun n => the_W0 n).
  Definition the_N i := sum 0 (the_T - 1) (fun n => the_Q i n).
  Definition the_N0 i := sum 0 (the_T - 1) (fun n => the_Q0 i n).

  Definition is_index (i : R) : Prop := integer i /\ 0 <= i < the_m.
  Definition is_round (n : R) : Prop := integer n /\ n >= 0.

  Lemma index_is i : is_index i -> exists j, i = INR j /\ (j < length (arms X))%nat.
  Proof. intros (? & ? & ?); destruct (natural_is i) as [j ->]; eauto using INR_lt; lra. Qed.

  Lemma round_is n : is_round n -> exists j, n = INR j.
  Proof. intros []; now apply natural_is. Qed.

  Lemma m_counts : integer the_m.
  Proof. apply integer_INR. Qed.

  Lemma T_counts : integer the_T.
  Proof. apply integer_INR. Qed.

  Lemma rho_counts : integer the_rho.
  Proof. unfold the_rho; destruct class_of; apply integer_IZR. Qed.

  Lemma rho_least : 0 <= the_rho.
  Proof. apply one_range. Qed.

  Lemma rho_most : the_rho <= 1.
  Proof. apply one_range. Qed.
End Symbols.

(* Solves the guards of a fact, from those that the theory states. *)
Create HintDb guards.
#[export] Hint Resolve m_counts T_counts rho_counts rho_least rho_most : guards.
#[export] Hint Unfold is_index is_round : guards.

(* Turns a statement about the symbols into one about natural numbers. *)
Ltac naturals := intros; repeat match goal with
  | H : is_index _ _ |- _ => apply index_is in H as (? & -> & ?)
  | H : is_round _ |- _ => apply round_is in H as (? & ->)
  end;
  unfold the_R, the_N, the_N0, the_W, the_W0, the_Q, the_Q0, the_KL, the_delta, the_eps, the_m, the_T;
  rewrite ?index_next, ?index_0, ?index_INR;
  repeat erewrite sum_total by (intro; rewrite ?index_INR; reflexivity).

Section OneStep.
  Variable X : experiment.
  Hypothesis Sound : sound X.

  Lemma cited_one_step_1 i n : is_index X i -> is_round n ->
    the_W X i (n + 1) = the_delta X + (1 - 2 * the_delta X) * the_W X i n + the_eps X * the_Q X i n.
  Proof. naturals; now apply one_step, planted_run. Qed.

  Lemma cited_one_step_2 i n : is_index X i -> the_Q X i n >= 0.
  Proof. naturals; now apply Rle_ge, probability_range, planted_run. Qed.

  Lemma cited_one_step_3 i : is_index X i -> the_W X i 0 = the_rho X.
  Proof. naturals; now apply first_class, planted_run. Qed.

  Lemma cited_one_step_4 n :
    is_round n -> the_W0 X (n + 1) = the_delta X + (1 - 2 * the_delta X) * the_W0 X n.
  Proof. naturals; unfold unplanted; rewrite one_step; [ring | easy | now apply unplanted_run]. Qed.

  Lemma cited_one_step_5 : the_W0 X 0 = the_rho X.
  Proof. naturals; now apply first_class, unplanted_run. Qed.
End OneStep.

(** ** Tactics for the end of a rendered file *)

Ltac guards := solve [auto 7 with guards].

(* Discharges the first premise of K, which is a definition, a cited fact or a hypothesis. *)
Ltac first_premise K prove := lazymatch type of K with ?P -> _ =>
  let H := fresh in assert (H : P) by (clear K; prove); specialize (K H); clear H end.

Tactic Notation "by_definition" string(name) :=
  first [intros; reflexivity | fail 1 "this definition is not the library's:" name].

Ltac by_lemma lemma := first
  [ intros; unpack; simple apply lemma; guards | fail 1 "this fact does not follow from" lemma ].

Ltac by_hypotheses K :=
  unfold sizes_hold in *; unpack; repeat first_premise K guards; unpack; conjuncts; guards.
