(** * Lemmas on integers, rationals and powers

    Coq checks everything from here to the theorem, so none of it has to be read or trusted. *)

Require Import ZArith Reals QArith Qround Qreals Lra Lia Bool List.
From JaoVerify Require Import meaning.
Import ListNotations.
Open Scope R_scope.

Lemma some_eq {A} (a b : A) : Some a = Some b -> a = b.
Proof. congruence. Qed.

Ltac unpack := repeat match goal with
  | H : _ && _ = true |- _ => apply andb_prop in H
  | H : _ /\ _ |- _ => destruct H
  | H : exists _, _ |- _ => destruct H
  | H : Some _ = Some _ |- _ => apply some_eq in H; try subst
  | H : None = Some _ |- _ => discriminate H
  | H : false = true |- _ => discriminate H
  end.

(* Follows every branch by which a computation can have succeeded. *)
Ltac branches := unpack; repeat (match goal with
  | H : match ?x with _ => _ end = _ |- _ => first [is_var x; destruct x | destruct x eqn:?]
  end; unpack).

#[export] Hint Constructors Forall : core.

Ltac conjuncts := repeat match goal with |- _ /\ _ => split end.

Notation "'try_' x <- a ;; b" := (match a with Some x => b | None => None end)
  (at level 200, x name, a at level 100, b at level 200, only parsing).
Notation "a 'or_else' b" := (if a then true else b) (at level 50, left associativity, only parsing).

Lemma floor_bounds x : floor x <= x < floor x + 1.
Proof. unfold floor; destruct (base_Int_part x); lra. Qed.

Lemma floor_greatest z x : IZR z <= x -> IZR z <= floor x.
Proof.
  intro; apply IZR_le, Zlt_succ_le, lt_IZR; rewrite succ_IZR.
  pose proof (floor_bounds x); unfold floor in *; lra.
Qed.

Lemma Int_part_IZR z : Int_part (IZR z) = z.
Proof. apply eq_IZR, Rle_antisym; [apply floor_bounds | apply floor_greatest; lra]. Qed.

Lemma integer_IZR z : integer (IZR z).
Proof. unfold integer, floor; now rewrite Int_part_IZR. Qed.

Lemma integer_INR n : integer (INR n).
Proof. rewrite INR_IZR_INZ; apply integer_IZR. Qed.

Lemma integer_is x : integer x -> exists z, x = IZR z.
Proof. now exists (Int_part x). Qed.

Lemma natural_is x : integer x -> x >= 0 -> exists n, x = INR n.
Proof.
  intros [z ->]%integer_is H; exists (Z.to_nat z).
  rewrite INR_IZR_INZ, Z2Nat.id; auto using le_IZR, Rge_le.
Qed.

Lemma count_INR n : Z.to_nat (Int_part (INR n)) = n.
Proof. now rewrite INR_IZR_INZ, Int_part_IZR, Nat2Z.id. Qed.

Lemma power_IZR x z : power x (IZR z) = powerRZ x z.
Proof.
  unfold power; destruct Req_EM_T as [|[]]; [now rewrite Int_part_IZR | apply integer_IZR].
Qed.

Lemma power_INR x n : power x (INR n) = x ^ n.
Proof. now rewrite INR_IZR_INZ, power_IZR, pow_powerRZ. Qed.

Lemma power_positive x y : x > 0 -> power x y = exp (y * ln x).
Proof.
  intro; unfold power; destruct Req_EM_T as [E|]; [|destruct Rle_dec; auto; lra].
  rewrite powerRZ_Rpower by auto; fold (floor y); now rewrite <- E.
Qed.

Lemma power_defined_natural x z : (0 <=? z)%Z = true -> power_defined x (IZR z).
Proof. split; [right; apply integer_IZR | left; apply IZR_ge; lia]. Qed.

Lemma power_defined_negative x z : power_defined x (IZR z) -> (z < 0)%Z -> x <> 0.
Proof. intros [_ [|]] ?%IZR_lt; lra. Qed.

Lemma power_of_zero y : y > 0 -> power 0 y = 0.
Proof.
  intro P; unfold power; destruct Req_EM_T as [E|]; [|destruct Rle_dec; lra].
  rewrite E in P; apply lt_IZR in P; destruct (Int_part y); try lia; apply pow_i; lia.
Qed.

Lemma power_fractional x y : ~ integer y -> x <= 0 -> power x y = 0.
Proof. intros; unfold power; destruct Req_EM_T; [easy | destruct Rle_dec; lra]. Qed.

Lemma power_above_zero x y : x > 0 -> power x y > 0.
Proof. intro; rewrite power_positive by auto; apply exp_pos. Qed.

Lemma power_lt x y r : 0 <= x -> x < y -> r > 0 -> power x r < power y r.
Proof.
  intros [| <-] ? ?; [|rewrite power_of_zero by auto; now apply power_above_zero].
  rewrite !power_positive by lra; apply exp_increasing, Rmult_lt_compat_l, ln_increasing; auto.
Qed.

Lemma power_le x y r : 0 <= x -> x <= y -> r > 0 -> power x r <= power y r.
Proof. intros ? [| ->] ?; [left; now apply power_lt | lra]. Qed.

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [| ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma ln_le x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros ? [| ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma ln_tangent x : 0 < x -> ln x <= x - 1.
Proof. intro; pose proof (exp_ineq1_le (ln x)) as T; rewrite exp_ln in T; lra. Qed.

Lemma ln_div x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. intros; unfold Rdiv; rewrite ln_mult, ln_Rinv; auto with real. Qed.

Lemma Q2R_red q : Q2R (Qred q) = Q2R q.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Lemma Q2R_Z z : Q2R (z # 1) = IZR z.
Proof. unfold Q2R; simpl; field. Qed.

Lemma Q2R_inverse q : Q2R (/ q) = / Q2R q.
Proof.
  destruct (Qeq_dec q 0) as [E|]; [|now apply Q2R_inv].
  rewrite (Qeq_eqR _ _ E), (Qeq_eqR (/ q) 0), Q2R_Z, Rinv_0; auto; now rewrite E.
Qed.

Lemma Q2R_quotient p q : Q2R (p / q) = Q2R p / Q2R q.
Proof. unfold Qdiv; now rewrite Q2R_mult, Q2R_inverse. Qed.

Lemma Q2R_power q z : Q2R (q ^ z) = powerRZ (Q2R q) z.
Proof.
  assert (P : forall p, Q2R (Qpower_positive q p) = Q2R q ^ Pos.to_nat p).
  { unfold Qpower_positive; induction p; simpl pow_pos; rewrite ?Q2R_mult, ?IHp, <- ?pow_add;
      [rewrite tech_pow_Rmult | | simpl; ring]; f_equal; lia. }
  destruct z; simpl; now rewrite ?Q2R_inverse, ?P, ?Q2R_Z.
Qed.

#[export] Hint Rewrite Q2R_red Q2R_plus Q2R_minus Q2R_mult Q2R_opp Q2R_inverse Q2R_quotient
  Q2R_power Q2R_Z : to_real.
Ltac to_real := autorewrite with to_real in *.

Lemma Qle_real p q : reflect (Q2R p <= Q2R q) (Qle_bool p q).
Proof. apply iff_reflect; rewrite Qle_bool_iff; split; [apply Rle_Qle | apply Qle_Rle]. Qed.

Lemma Qeq_real p q : reflect (Q2R p = Q2R q) (Qeq_bool p q).
Proof. apply iff_reflect; rewrite Qeq_bool_iff; split; [apply eqR_Qeq | apply Qeq_eqR]. Qed.

Lemma Qfloor_real q : IZR (Qfloor q) <= Q2R q < IZR (Qfloor q) + 1.
Proof.
  rewrite <- plus_IZR, <- !Q2R_Z; split; [apply Qle_Rle, Qfloor_le | apply Qlt_Rlt, Qlt_floor].
Qed.

Lemma floor_Q2R q : floor (Q2R q) = IZR (Qfloor q).
Proof.
  pose proof (Qfloor_real q); apply Rle_antisym; [|apply floor_greatest; lra].
  apply IZR_le, Zlt_succ_le, lt_IZR; rewrite succ_IZR.
  pose proof (floor_bounds (Q2R q)); unfold floor in *; lra.
Qed.

Definition as_integer (q : Q) : option Z :=
  if Qeq_bool q (Qfloor q # 1) then Some (Qfloor q) else None.

Lemma as_integer_ok q :
  match as_integer q with Some z => Q2R q = IZR z | None => ~ integer (Q2R q) end.
Proof.
  unfold as_integer, integer; rewrite floor_Q2R.
  destruct (Qeq_real q (Qfloor q # 1)); now to_real.
Qed.

Lemma as_integer_some q z : as_integer q = Some z -> Q2R q = IZR z.
Proof. intro E; pose proof (as_integer_ok q) as H; now rewrite E in H. Qed.
