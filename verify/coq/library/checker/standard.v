(** * The standard facts

    A fact called a-b is the lemma fact_a_b, with its variables in alphabetical order. The
    certificate restates each one that it uses from the checker's own table. *)

Require Import ZArith Reals Lra List.
From JaoVerify Require Import meaning numbers ranges calculus.
Import ListNotations.
Open Scope R_scope.

Section Library.
Local Infix "^" := power : R_scope.

Lemma square x : x ^ 2 = x * x.
Proof. rewrite power_IZR; simpl; ring. Qed.

Lemma power_of_exp x y : exp x ^ y = exp (y * x).
Proof. rewrite power_positive, ln_exp; auto; apply exp_pos. Qed.

Definition fact_integer_gap := integer_gap.

Lemma fact_square_order x y : x ^ 2 <= y ^ 2 -> y >= 0 -> x <= y.
Proof. rewrite !square; nra. Qed.
Lemma fact_square_strict_order x y : x ^ 2 < y ^ 2 -> y >= 0 -> x < y.
Proof. rewrite !square; nra. Qed.

Lemma fact_sqrt_square x : x >= 0 -> sqrt x ^ 2 = x.
Proof. intro; rewrite square; apply sqrt_sqrt; lra. Qed.
Lemma fact_sqrt_unique x y : y >= 0 -> y ^ 2 = x -> sqrt x = y.
Proof. intros ? <-; rewrite square; apply sqrt_square; lra. Qed.
Lemma fact_sqrt_product x y : x >= 0 -> y >= 0 -> sqrt (x * y) = sqrt x * sqrt y.
Proof. intros; apply sqrt_mult; lra. Qed.
Lemma fact_sqrt_order x y : x <= y -> sqrt x <= sqrt y.
Proof. apply sqrt_le_1_alt. Qed.
Lemma fact_sqrt_subadditive x y : x >= 0 -> y >= 0 -> sqrt (x + y) <= sqrt x + sqrt y.
Proof.
  intros; pose proof (sqrt_pos x); pose proof (sqrt_pos y); apply fact_square_order; [|lra].
  rewrite fact_sqrt_square, square by lra; pose proof (sqrt_sqrt x); pose proof (sqrt_sqrt y); nra.
Qed.
Lemma fact_quadratic_bound a b x : a >= 0 -> b >= 0 -> x ^ 2 <= a + b * x -> x <= sqrt a + b.
Proof.
  rewrite square; intros; pose proof (sqrt_pos a); pose proof (sqrt_sqrt a ltac:(lra)).
  apply Rnot_lt_le; intro; nra.
Qed.
Lemma fact_sqrt_strict_order x y : 0 <= x -> x < y -> sqrt x < sqrt y.
Proof. intros; now apply sqrt_lt_1_alt. Qed.

Definition fact_log_one := ln_1.
Definition fact_log_exp := ln_exp.
Lemma fact_log_product x y : x > 0 -> y > 0 -> ln (x * y) = ln x + ln y.
Proof. apply ln_mult. Qed.
Lemma fact_log_quotient x y : x > 0 -> y > 0 -> ln (x / y) = ln x - ln y.
Proof. apply ln_div. Qed.
Lemma fact_log_power x y : x > 0 -> ln (x ^ y) = y * ln x.
Proof. intro; now rewrite power_positive, ln_exp. Qed.
Lemma fact_log_sqrt x : x > 0 -> ln (sqrt x) = ln x / 2.
Proof. intro; rewrite <- Rpower_sqrt by auto; unfold Rpower; rewrite ln_exp; lra. Qed.
Lemma fact_log_tangent x : x > 0 -> ln x <= x - 1.
Proof. apply ln_tangent. Qed.
Lemma fact_log_reverse_tangent x : x > 0 -> ln x >= 1 - 1 / x.
Proof.
  intro; pose proof (ln_tangent (1 / x) ltac:(apply Rdiv_lt_0_compat; lra)) as T.
  rewrite ln_div, ln_1 in T; lra.
Qed.
Lemma fact_log_below_ratio x : x > 0 -> ln x <= x / exp 1.
Proof.
  intro; pose proof (exp_pos 1); pose proof (ln_tangent (x / exp 1)) as T.
  rewrite ln_div, ln_exp in T by auto; specialize (T ltac:(now apply Rdiv_lt_0_compat)); lra.
Qed.
Lemma fact_log_below_root x : x > 0 -> ln x <= 2 * sqrt x / exp 1.
Proof.
  intro P; pose proof (fact_log_below_ratio _ (sqrt_lt_R0 x P)) as T; rewrite fact_log_sqrt in T; lra.
Qed.
Lemma fact_log_zero x : x > 0 -> ln x = 0 -> x = 1.
Proof. intros; apply ln_inv; rewrite ?ln_1; lra. Qed.
Lemma fact_log_nonnegative x : x > 0 -> ln x >= 0 -> x >= 1.
Proof. intros P ?; pose proof (ln_tangent x P); lra. Qed.
Lemma fact_log_positive x : x > 0 -> ln x > 0 -> x > 1.
Proof. intros P ?; pose proof (ln_tangent x P); lra. Qed.
Definition fact_log_order := ln_le.
Definition fact_log_strict_order := ln_increasing.
Lemma fact_log2_definition x : log2 x = ln x / ln 2.
Proof. easy. Qed.

Definition fact_exp_zero := exp_0.
Definition fact_exp_sum := exp_plus.
Lemma fact_exp_multiple x y : exp (y * x) = exp x ^ y.
Proof. now rewrite power_of_exp. Qed.
Lemma fact_exp_log x : x > 0 -> exp (ln x) = x.
Proof. apply exp_ln. Qed.
Lemma fact_exp_tangent x : exp x >= 1 + x.
Proof. apply Rle_ge, exp_ineq1_le. Qed.
Lemma fact_exp_reverse_tangent x : x < 1 -> exp x <= 1 / (1 - x).
Proof.
  intro; rewrite <- (Ropp_involutive x) at 1; rewrite exp_Ropp; unfold Rdiv; rewrite Rmult_1_l.
  apply Rinv_le_contravar; pose proof (exp_ineq1_le (- x)); lra.
Qed.
Definition fact_exp_order := exp_le.
Definition fact_exp_strict_order := exp_increasing.

Lemma fact_power_zero n x : n = 0 -> x ^ n = 1.
Proof. intros ->; apply power_IZR. Qed.
Lemma fact_power_step n x : integer n -> n >= 0 -> x ^ (n + 1) = x * x ^ n.
Proof. intros I P; destruct (natural_is n I P) as [k ->]; now rewrite <- S_INR, !power_INR. Qed.
Lemma fact_power_even n x : integer n -> x ^ (2 * n) = (- x) ^ (2 * n).
Proof.
  intros [z ->]%integer_is; rewrite <- mult_IZR, !power_IZR; destruct z; auto; cbn [Z.mul Pos.mul];
    cbn [powerRZ]; now rewrite Pos2Nat.inj_xO, !pow_Rsqr, <- Rsqr_neg.
Qed.
Lemma fact_power_odd n x : integer n -> x < 0 -> x ^ (2 * n + 1) = - (- x) ^ (2 * n + 1).
Proof.
  intros I ?; pose proof (fact_power_even n x I) as E; apply integer_is in I as [z ->].
  rewrite <- mult_IZR, !power_IZR in E.
  rewrite <- mult_IZR, <- plus_IZR, !power_IZR, !powerRZ_add, E by lra; simpl; ring.
Qed.
Definition fact_power_definition := power_positive.
Lemma fact_power_sum a b x : x > 0 -> x ^ (a + b) = x ^ a * x ^ b.
Proof. intro; now rewrite !power_positive, Rmult_plus_distr_r, exp_plus. Qed.
Lemma fact_power_product r x y : x >= 0 -> y >= 0 -> r > 0 -> (x * y) ^ r = x ^ r * y ^ r.
Proof.
  intros [| ->] [| ->] ?; rewrite ?Rmult_0_l, ?Rmult_0_r, ?power_of_zero by auto; try lra.
  rewrite !power_positive, ln_mult, Rmult_plus_distr_l, exp_plus; auto; nra.
Qed.
Lemma fact_power_power a b x : x >= 0 -> a > 0 -> b > 0 -> (x ^ a) ^ b = x ^ (a * b).
Proof.
  intros [| ->] ? ?; [|rewrite !power_of_zero; nra].
  rewrite !(power_positive x), power_of_exp by auto; f_equal; ring.
Qed.
Lemma fact_positive_power_power a b x : x > 0 -> (x ^ a) ^ b = x ^ (a * b).
Proof. intro; rewrite !(power_positive x), power_of_exp by auto; f_equal; ring. Qed.
Lemma fact_sqrt_power x : x >= 0 -> sqrt x = x ^ (1 / 2).
Proof.
  intros [| ->]; [|rewrite sqrt_0, power_of_zero; lra].
  rewrite power_positive, <- Rpower_sqrt by auto; unfold Rpower; f_equal; lra.
Qed.
Lemma fact_root_power n x : x >= 0 -> n > 0 -> (x ^ (1 / n)) ^ n = x.
Proof.
  intros; rewrite fact_power_power by (auto; apply Rdiv_lt_0_compat; lra).
  replace (1 / n * n) with 1 by (field; lra); rewrite power_IZR; simpl; ring.
Qed.
Lemma fact_root_unique j n x y :
  x >= 0 -> y >= 0 -> n > 0 -> power_defined x j -> y ^ n = x ^ j -> x ^ (j / n) = y.
Proof.
  intros X Y N [_ J] E; assert (0 < / n) by auto with real.
  replace y with ((y ^ n) ^ (/ n))
    by (rewrite fact_power_power, Rinv_r, power_IZR by lra; simpl; ring).
  rewrite E; destruct X as [| ->].
  - rewrite !(power_positive x), power_of_exp by auto; f_equal; lra.
  - destruct J as [[| ->]|]; [now rewrite fact_power_power by lra | | easy].
    unfold Rdiv; rewrite Rmult_0_l, power_IZR; simpl.
    rewrite power_positive, ln_1, Rmult_0_r, exp_0; lra.
Qed.

Lemma fact_power_order r x y : 0 <= x -> x <= y -> r > 0 -> x ^ r <= y ^ r.
Proof. apply power_le. Qed.
Lemma fact_power_strict_order r x y : 0 <= x -> x < y -> r > 0 -> x ^ r < y ^ r.
Proof. apply power_lt. Qed.
Lemma fact_natural_power_order n x y : 0 <= x -> x <= y -> n >= 0 -> x ^ n <= y ^ n.
Proof. intros ? ? [| ->]; [now apply power_le | rewrite !power_IZR; simpl; lra]. Qed.
Definition fact_weak_power_order := fact_natural_power_order.
Lemma fact_power_reverse_order r x y : x >= y -> y > 0 -> r <= 0 -> x ^ r <= y ^ r.
Proof. intros; rewrite !power_positive by lra; apply exp_le; pose proof (ln_le y x); nra. Qed.
Lemma fact_power_cancel r x y : y >= 0 -> r > 0 -> x ^ r <= y ^ r -> x <= y.
Proof. intros; apply Rnot_lt_le; intro; pose proof (power_lt y x r); lra. Qed.
Lemma fact_power_strict_cancel r x y : y >= 0 -> r > 0 -> x ^ r < y ^ r -> x < y.
Proof. intros; apply Rnot_le_lt; intro; pose proof (power_le y x r); lra. Qed.
Lemma fact_power_equal r x y : x >= 0 -> y >= 0 -> r > 0 -> x ^ r = y ^ r -> x = y.
Proof. intros; apply Rle_antisym; apply (fact_power_cancel r); lra. Qed.
Lemma fact_power_below_exp r x : x >= 0 -> r >= 0 -> x ^ r <= exp (r * (x - 1)).
Proof.
  intros; rewrite <- power_of_exp; apply fact_weak_power_order; try lra.
  pose proof (exp_ineq1_le (x - 1)); lra.
Qed.
Lemma fact_power_bernoulli n x : integer n -> x >= 0 -> n >= 0 -> x ^ n >= 1 + n * (x - 1).
Proof.
  intros I ? P; destruct (natural_is n I P) as [k ->]; rewrite power_INR; clear I P.
  induction k; [simpl; lra|]; rewrite S_INR; simpl pow.
  assert (0 <= INR k * ((x - 1) * (x - 1))) by (apply Rmult_le_pos; [apply pos_INR | apply Rle_0_sqr]).
  nra.
Qed.
Lemma pow_tangent k p q :
  0 <= p -> 0 <= q -> (INR k + 1) * pow q k * p - INR k * pow q (S k) <= pow p (S k).
Proof.
  intros P Q; induction k; [simpl; lra|]; rewrite S_INR; simpl pow in *.
  assert (0 <= (INR k + 1) * pow q k * ((p - q) * (p - q))).
  { pose proof (pos_INR k); pose proof (pow_le q k Q); apply Rmult_le_pos; [nra | apply Rle_0_sqr]. }
  apply (Rmult_le_compat_l p) in IHk; lra.
Qed.
Lemma holder_term k l a u x : (0 < k)%nat -> 0 <= l -> a >= 0 -> u >= 0 -> x >= 0 ->
  pow a (S k) <= pow x k * u -> (x = 0 -> a = 0) /\ (INR k + 1) * pow l k * a - INR k * pow l (S k) * x <= u.
Proof.
  intros K L A U [X | ->] H.
  - split; [lra|]; apply (Rmult_le_reg_l (pow x k)); [now apply pow_lt|].
    pose proof (pow_tangent k a (l * x) ltac:(lra) ltac:(nra)) as T.
    rewrite !Rpow_mult_distr in T; simpl pow in *; lra.
  - rewrite pow_i in H by auto; destruct A as [A | ->]; [apply (pow_lt a (S k)) in A|]; lra.
Qed.
Lemma fact_holder_two_terms a b n u v x y :
  integer n -> n >= 1 -> a >= 0 -> b >= 0 -> u >= 0 -> v >= 0 -> x >= 0 -> y >= 0 ->
  a ^ (n + 1) <= x ^ n * u -> b ^ (n + 1) <= y ^ n * v -> (a + b) ^ (n + 1) <= (x + y) ^ n * (u + v).
Proof.
  intros I N A B U V X Y; destruct (natural_is n I ltac:(lra)) as [k ->].
  rewrite <- S_INR, !power_INR; assert (K : (0 < k)%nat) by (apply INR_lt; simpl; lra); intros P Q.
  assert (W : 0 <= pow (x + y) k) by (apply pow_le; lra); destruct (Req_dec (x + y) 0).
  - apply (holder_term k 0) in P as [-> _], Q as [-> _]; auto; try lra; simpl; nra.
  - set (l := (a + b) / (x + y)); assert (E : a + b = l * (x + y)) by (unfold l; field; lra).
    apply (holder_term k l) in P as [_ P], Q as [_ Q]; auto; try nra.
    assert (F : pow l k * (a + b) <= u + v).
    { apply (f_equal (Rmult (INR k * pow l k))) in E; simpl pow in *; lra. }
    simpl pow; rewrite E at 2; rewrite Rpow_mult_distr; apply (Rmult_le_compat_l _ _ _ W) in F; lra.
Qed.
Lemma fact_exponent_order a b x : x >= 1 -> a <= b -> x ^ a <= x ^ b.
Proof. intros; rewrite !power_positive by lra; apply Rle_Rpower; lra. Qed.
Lemma fact_exponent_strict_order a b x : x > 1 -> a < b -> x ^ a < x ^ b.
Proof. intros; rewrite !power_positive by lra; apply Rpower_lt; lra. Qed.
Lemma fact_exponent_reverse_order a b x : 0 < x -> x <= 1 -> a >= b -> x ^ a <= x ^ b.
Proof. intros P ? ?; pose proof (ln_tangent x P); rewrite !power_positive by lra; apply exp_le; nra. Qed.

Lemma fact_kl_definition p q : kl p q = p * ln (p / q) + (1 - p) * ln ((1 - p) / (1 - q)).
Proof. easy. Qed.
Lemma fact_kl_at_zero p q : p = 0 -> q < 1 -> kl p q = - ln (1 - q).
Proof. intros -> ?; unfold kl; rewrite Rminus_0_r, (ln_div 1), ln_1; lra. Qed.
Lemma fact_kl_at_one p q : p = 1 -> 0 < q -> kl p q = - ln q.
Proof. intros -> ?; unfold kl; rewrite (ln_div 1), ln_1; lra. Qed.
Lemma fact_kl_below_square p q :
  0 <= p -> p <= 1 -> 0 < q -> q < 1 -> kl p q <= (p - q) ^ 2 / (q * (1 - q)).
Proof.
  assert (Half : forall a b, 0 <= a -> 0 < b -> a * ln (a / b) <= a * (a / b - 1)).
  { intros a b [| <-] ?; [|lra]; apply Rmult_le_compat_l, ln_tangent, Rdiv_lt_0_compat; lra. }
  intros; pose proof (Half p q); pose proof (Half (1 - p) (1 - q)); rewrite square; unfold kl.
  replace (_ / (q * _)) with (p * (p / q - 1) + (1 - p) * ((1 - p) / (1 - q) - 1)) by (field; lra).
  lra.
Qed.

(* For Pinsker's inequalities: in q, this falls up to p and rises from there, if k is small. *)
Definition excess k p q := - p * ln q - (1 - p) * ln (1 - q) - k * ((p - q) * (p - q)).
Lemma excess_slope k p c : 0 < c < 1 ->
  derivable_pt_lim (excess k p) c ((c - p) * ((1 - 2 * k * (c * (1 - c))) / (c * (1 - c)))).
Proof.
  intros [].
  pose proof (fun a => derivable_pt_lim_minus _ _ c _ _
    (derivable_pt_lim_const a c) (derivable_pt_lim_id c)) as Line.
  eapply slope_eq; [exact (derivable_pt_lim_minus _ _ _ _ _ (derivable_pt_lim_minus _ _ _ _ _
    (derivable_pt_lim_scal _ (- p) _ _ (derivable_pt_lim_ln c ltac:(lra)))
    (derivable_pt_lim_scal _ (1 - p) _ _
      (derivable_pt_lim_comp _ _ _ _ _ (Line 1) (derivable_pt_lim_ln (1 - c) ltac:(lra)))))
    (derivable_pt_lim_scal _ k _ _ (derivable_pt_lim_mult _ _ _ _ _ (Line p) (Line p))))
  | reflexivity | unfold minus_fct, fct_cte, id; field; lra].
Qed.
Lemma excess_toward k p q r : 0 < q < 1 -> 0 < r < 1 -> q <= r <= p \/ p <= r <= q ->
  (forall c, 0 < c -> c <= q \/ c <= r -> 2 * k * (c * (1 - c)) <= 1) ->
  excess k p r <= excess k p q.
Proof.
  intros ? ? Between Small.
  assert (Weight : forall c, 0 < c -> c <= q \/ c <= r ->
    0 <= (1 - 2 * k * (c * (1 - c))) / (c * (1 - c))).
  { intros c P C; specialize (Small c P C).
    apply Rmult_le_pos; [lra | left; apply Rinv_0_lt_compat, Rmult_lt_0_compat; lra]. }
  pose proof (fun a b (L : a < b) (A : 0 < a) (B : b < 1) => MVT_cor2 _ _ a b L
    (fun c (C : a <= c <= b) => excess_slope k p c ltac:(lra))) as Mean; cbv beta in Mean.
  clear Small; destruct (Rtotal_order r q) as [L|[->|L]]; [|lra|];
    destruct (Mean _ _ L) as (c & E & C);
    try lra; specialize (Weight c ltac:(lra) ltac:(lra)); set (w := _ / (c * _)) in *; clear Mean;
    assert (0 <= w * ((c - p) * (q - r))) by (apply Rmult_le_pos; destruct Between; nra); lra.
Qed.
Lemma pinsker_toward p q r : 0 < q < 1 -> 0 < r < 1 -> q <= r <= p \/ p <= r <= q ->
  excess 2 p r <= excess 2 p q.
Proof.
  intros; apply excess_toward; auto; intros c _ _.
  pose proof (Rle_0_sqr (1 - 2 * c)) as S; unfold Rsqr in S; lra.
Qed.
Lemma pinsker_at_end x : 0 < x < 1 -> - ln x >= 2 * ((1 - x) * (1 - x)).
Proof.
  intros []; pose proof (ln_tangent x); destruct (Rle_dec (1 / 2) x); [nra|].
  pose proof (pinsker_toward 1 x (1 / 2)) as E; unfold excess in E; pose proof ln_lt_2.
  rewrite ln_div, ln_1 in E; lra.
Qed.
Lemma fact_kl_above_square p q : 0 <= p -> p <= 1 -> 0 < q -> q < 1 -> kl p q >= 2 * (p - q) ^ 2.
Proof.
  rewrite square; intros [| <-] [| E] ? ?; try subst p; try lra.
  - pose proof (pinsker_toward p q p) as E; unfold kl, excess in *; rewrite !ln_div; lra.
  - rewrite fact_kl_at_one by lra; apply pinsker_at_end; lra.
  - rewrite fact_kl_at_zero by lra; pose proof (pinsker_at_end (1 - q)); lra.
Qed.
Lemma fact_kl_above_ratio p q :
  0 <= p -> p <= 1 -> 0 < q -> q < 1 -> kl p q >= (p - q) ^ 2 / (2 * Rmax p q).
Proof.
  rewrite square; intros [| <-] [| E] ? ?; try subst p; try lra.
  - pose proof (Rmax_l p q); pose proof (Rmax_r p q); set (m := Rmax p q) in *.
    assert (E : excess (/ (2 * m)) p p <= excess (/ (2 * m)) p q).
    { apply excess_toward; try lra; intros c ? ?; apply (Rmult_le_reg_l m); [lra|].
      replace (m * (_ * _)) with (c - c * c) by (field; lra); nra. }
    unfold kl, excess in *; rewrite !ln_div; lra.
  - rewrite fact_kl_at_one, Rmax_left by lra; pose proof (ln_tangent q); nra.
  - rewrite fact_kl_at_zero, Rmax_right by lra; pose proof (ln_tangent (1 - q)).
    replace (_ / _) with (q / 2) by (field; lra); lra.
Qed.
Lemma fact_kl_nonnegative p q : 0 <= p -> p <= 1 -> 0 < q -> q < 1 -> kl p q >= 0.
Proof.
  intros; pose proof (fact_kl_above_square p q) as K; rewrite square in K.
  pose proof (Rle_0_sqr (p - q)) as S; unfold Rsqr in S; lra.
Qed.

Definition fact_abs_nonnegative := Rabs_right.
Definition fact_abs_nonpositive := Rabs_left1.
Lemma fact_abs_above x : Rabs x >= x.
Proof. apply Rle_ge, Rle_abs. Qed.
Lemma fact_abs_above_negation x : Rabs x >= - x.
Proof. rewrite <- Rabs_Ropp; apply fact_abs_above. Qed.
Definition fact_abs_triangle := Rabs_triang.

Definition fact_min_below_left := Rmin_l.
Definition fact_min_below_right := Rmin_r.
Definition fact_min_left := Rmin_left.
Definition fact_min_right := Rmin_right.
Lemma fact_max_above_left x y : Rmax x y >= x.
Proof. unclamp. Qed.
Lemma fact_max_above_right x y : Rmax x y >= y.
Proof. unclamp. Qed.
Lemma fact_max_below_sum x y : x >= 0 -> y >= 0 -> Rmax x y <= x + y.
Proof. unclamp. Qed.
Lemma fact_min_order a b x y : a <= x -> b <= y -> Rmin a b <= Rmin x y.
Proof. unclamp. Qed.
Lemma fact_max_order a b x y : a <= x -> b <= y -> Rmax a b <= Rmax x y.
Proof. unclamp. Qed.
Lemma fact_max_left x y : x >= y -> Rmax x y = x.
Proof. unclamp. Qed.
Lemma fact_max_right x y : y >= x -> Rmax x y = y.
Proof. unclamp. Qed.

Lemma fact_floor_below x : floor x <= x.
Proof. apply floor_bounds. Qed.
Lemma fact_floor_near x : x < floor x + 1.
Proof. apply floor_bounds. Qed.
Lemma fact_ceil_above x : ceil x >= x.
Proof. unfold ceil; pose proof (floor_bounds (- x)); lra. Qed.
Lemma fact_ceil_near x : ceil x < x + 1.
Proof. unfold ceil; pose proof (floor_bounds (- x)); lra. Qed.
Lemma fact_floor_order x y : x <= y -> floor x <= floor y.
Proof. intro; apply floor_greatest; pose proof (floor_bounds x); unfold floor in *; lra. Qed.
Lemma fact_ceil_order x y : x <= y -> ceil x <= ceil y.
Proof. intro; apply Ropp_le_contravar, fact_floor_order; lra. Qed.
End Library.
