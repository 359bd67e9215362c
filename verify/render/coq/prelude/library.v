(** * The standard facts

    A fact called a-b is the lemma fact_a_b, with its variables in alphabetical order. The
    certificate restates each one that it uses from the checker's own table. *)

Section Library.
Local Infix "^" := power : R_scope.

Lemma square x : x ^ 2 = x * x.
Proof. rewrite power_IZR; simpl; ring. Qed.

Lemma power_of_exp x y : exp x ^ y = exp (y * x).
Proof. rewrite power_positive, ln_exp; auto; apply exp_pos. Qed.

Lemma fact_integer_gap j n : integer j -> integer n -> j < n -> j + 1 <= n.
Proof.
  intros [a ->]%integer_is [b ->]%integer_is ?%lt_IZR; rewrite <- plus_IZR; apply IZR_le; lia.
Qed.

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
Lemma fact_kl_nonnegative p q : 0 <= p -> p <= 1 -> 0 < q -> q < 1 -> kl p q >= 0.
Proof.
  assert (Half : forall a b, 0 <= a -> 0 < b -> a - b <= a * ln (a / b)).
  { intros a b [| <-] ?; [|lra]; pose proof (ln_tangent (b / a) ltac:(now apply Rdiv_lt_0_compat)).
    rewrite ln_div in * by auto; assert (a * (b / a) = b) by (field; lra); nra. }
  intros; pose proof (Half p q); pose proof (Half (1 - p) (1 - q)); unfold kl; lra.
Qed.

Definition fact_abs_nonnegative := Rabs_right.
Definition fact_abs_nonpositive := Rabs_left1.
Lemma fact_abs_above x : Rabs x >= x.
Proof. apply Rle_ge, Rle_abs. Qed.
Lemma fact_abs_above_negation x : Rabs x >= - x.
Proof. rewrite <- Rabs_Ropp; apply fact_abs_above. Qed.

Definition fact_min_below_left := Rmin_l.
Definition fact_min_below_right := Rmin_r.
Definition fact_min_left := Rmin_left.
Definition fact_min_right := Rmin_right.
Lemma fact_max_above_left x y : Rmax x y >= x.
Proof. unclamp. Qed.
Lemma fact_max_above_right x y : Rmax x y >= y.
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
