(** * The standard facts about finite sums, products and maxima

    A lemma takes its variables in alphabetical order, and then its sequences. *)

Require Import Reals Lra List FunctionalExtensionality.
From JaoVerify Require Import meaning numbers ranges standard.
Import ListNotations.
Open Scope R_scope.

Section Monoid.
Variables (op : R -> R -> R) (u : R).
Hypotheses (Assoc : forall x y z, op (op x y) z = op x (op y z))
  (Left : forall x, op u x = x) (Right : forall x, op x u = x).

Lemma over_split a b j f : integer a -> integer b -> integer j -> a <= j + 1 -> j <= b ->
  over op u a b f = op (over op u a j f) (over op u (j + 1) b f).
Proof.
  intros; unroll (j + 1) b.
  - assert (b + 1 <= j + 1) by auto using integer_gap; now replace b with j by lra.
  - rewrite <- Assoc, <- IH by lra; apply over_last; auto; lra.
Qed.

Lemma over_single a f : integer a -> over op u a a f = f a.
Proof. intro; rewrite over_last, over_empty; auto; lra. Qed.

Lemma over_first a b f : integer a -> integer b -> a <= b ->
  over op u a b f = op (f a) (over op u (a + 1) b f).
Proof. intros; rewrite (over_split a b a), over_single; auto; lra. Qed.

Lemma over_shift a b j f : over op u a b f = over op u (a - j) (b - j) (fun k => f (k + j)).
Proof. unfold over, count; f_equal; [do 2 f_equal | extensionality k; f_equal]; ring. Qed.
End Monoid.

Definition fact_sum_empty := sum_empty.
Definition fact_sum_single a f : integer a -> sum a a f = f a := over_single Rplus 0 Rplus_0_l a f.
Definition fact_sum_constant := sum_constant.
Definition fact_prod_empty := product_empty.
Definition fact_prod_last := product_last.

Ltac in_monoid lemma := intros; apply lemma; auto; intros; ring.

Lemma fact_sum_first a b f : integer a -> integer b -> a <= b -> sum a b f = f a + sum (a + 1) b f.
Proof. in_monoid over_first. Qed.
Lemma fact_prod_first a b f : integer a -> integer b -> a <= b ->
  product a b f = f a * product (a + 1) b f.
Proof. in_monoid over_first. Qed.
Lemma fact_sum_split a b j f : integer a -> integer b -> integer j -> a <= j + 1 -> j <= b ->
  sum a b f = sum a j f + sum (j + 1) b f.
Proof. in_monoid over_split. Qed.
Lemma fact_prod_split a b j f : integer a -> integer b -> integer j -> a <= j + 1 -> j <= b ->
  product a b f = product a j f * product (j + 1) b f.
Proof. in_monoid over_split. Qed.
Lemma fact_sum_shift a b j f : sum a b f = sum (a - j) (b - j) (fun k => f (k + j)).
Proof. apply over_shift. Qed.
Lemma fact_prod_shift a b j f : product a b f = product (a - j) (b - j) (fun k => f (k + j)).
Proof. apply over_shift. Qed.

Lemma sum_equal a b f g :
  integer a -> integer b -> (each k from a to b, f k = g k) -> sum a b f = sum a b g.
Proof. apply over_equal. Qed.
Lemma fact_prod_equal a b f g :
  integer a -> integer b -> (each k from a to b, f k = g k) -> product a b f = product a b g.
Proof. apply over_equal. Qed.

Lemma sum_plus a b f g : sum a b (fun k => f k + g k) = sum a b f + sum a b g.
Proof. rewrite (sum_linear a b 1 1 f g); intros; ring. Qed.

Lemma fact_sum_reverse a b j f : integer a -> integer b -> integer j ->
  sum a b f = sum (j - b) (j - a) (fun k => f (j - k)).
Proof.
  intros; unroll a b; [rewrite sum_empty; lra|]; rewrite IH, (fact_sum_first (j - b)); auto; [|lra].
  replace (j - (j - b)) with b by ring; replace (j - (b - 1)) with (j - b + 1); ring.
Qed.

Lemma fact_sum_telescope a b f : integer a -> integer b -> a <= b + 1 ->
  sum a b (fun k => f (k + 1) - f k) = f (b + 1) - f a.
Proof.
  intros; unroll a b.
  - assert (b + 1 <= a) by auto using integer_gap; replace (b + 1) with a; lra.
  - rewrite IH by lra; replace (b - 1 + 1) with b; ring.
Qed.

Lemma sum_nonnegative a b f :
  integer a -> integer b -> (each k from a to b, f k >= 0) -> sum a b f >= 0.
Proof.
  intros; unroll a b; [lra|].
  assert (sum a (b - 1) f >= 0 /\ f b >= 0) by (split; [apply IH|]; shorter); lra.
Qed.

Lemma sum_longer a b i f : integer a -> integer b -> integer i -> b <= i ->
  (each k from a to i, f k >= 0) -> sum a b f <= sum a i f.
Proof.
  intros; destruct (Rlt_le_dec b a); [rewrite (sum_empty a b); auto using Rge_le, sum_nonnegative|].
  rewrite (fact_sum_split a i b) by (auto; lra).
  assert (sum (b + 1) i f >= 0) by (apply sum_nonnegative; auto; shorter); lra.
Qed.

Lemma fact_sum_member a b j f : integer a -> integer b -> integer j -> a <= j -> j <= b ->
  (each k from a to b, f k >= 0) -> f j <= sum a b f.
Proof.
  intros; apply Rle_trans with (sum a j f); [rewrite sum_last by auto | now apply sum_longer].
  assert (sum a (j - 1) f >= 0) by (apply sum_nonnegative; auto; shorter); lra.
Qed.

Lemma fact_sum_triangle a b f : integer a -> integer b ->
  sum a b (fun k => sum a k (fun i => f k i)) = sum a b (fun i => sum i b (fun k => f k i)).
Proof.
  intros; along a b; [now rewrite !(sum_empty a b)|]; rewrite sum_last, IH by auto; symmetry.
  rewrite (sum_equal a b _ (fun i => sum i (b - 1) (fun k => f k i) + f b i)), sum_plus; auto.
  - rewrite (sum_last a b), (sum_empty b) by (auto; lra); now rewrite Rplus_0_r.
  - intros; now apply (sum_last k b (fun j => f j k)).
Qed.

Lemma fact_sum_abs a b f : integer a -> integer b ->
  Rabs (sum a b f) <= sum a b (fun k => Rabs (f k)).
Proof.
  intros; unroll a b; [rewrite Rabs_R0; lra|]; eapply Rle_trans; [apply Rabs_triang | lra].
Qed.

Lemma fact_prod_product a b f g : integer a -> integer b ->
  product a b (fun k => f k * g k) = product a b f * product a b g.
Proof. intros; unroll a b; rewrite ?IH; ring. Qed.

Lemma fact_prod_nonnegative a b f : integer a -> integer b ->
  (each k from a to b, f k >= 0) -> product a b f >= 0.
Proof.
  intros; unroll a b; [lra|].
  assert (product a (b - 1) f >= 0 /\ f b >= 0) as [] by (split; [apply IH|]; shorter); nra.
Qed.

Lemma fact_prod_positive a b f : integer a -> integer b ->
  (each k from a to b, f k > 0) -> product a b f > 0.
Proof. intros; unroll a b; [lra|]; apply Rmult_lt_0_compat; [apply IH|]; shorter. Qed.

Lemma fact_prod_order a b f g : integer a -> integer b -> (each k from a to b, 0 <= f k) ->
  (each k from a to b, f k <= g k) -> product a b f <= product a b g.
Proof.
  intros; unroll a b; [lra|]; apply Rmult_le_compat; [| | apply IH |]; try shorter.
  apply Rge_le, fact_prod_nonnegative; auto; intros; apply Rle_ge; shorter.
Qed.

Lemma fact_prod_log a b f : integer a -> integer b -> (each k from a to b, f k > 0) ->
  ln (product a b f) = sum a b (fun k => ln (f k)).
Proof.
  intros; unroll a b; [apply ln_1|].
  rewrite ln_mult, IH; [easy | | apply fact_prod_positive; auto |]; shorter.
Qed.

Lemma fact_prod_exp a b f : integer a -> integer b ->
  product a b (fun k => exp (f k)) = exp (sum a b f).
Proof. intros; unroll a b; now rewrite ?exp_0, ?exp_plus, ?IH. Qed.

(* A maximum or a minimum is one of its terms, so it has any property that they all have. *)
Lemma over_choice (P : R -> Prop) op a b f : (forall x y, op x y = x \/ op x y = y) ->
  integer a -> integer b -> a <= b -> (each k from a to b, P (f k)) -> P (over op (f a) a b f).
Proof.
  intros Choice ? ? L Each; assert (P (f a)) by shorter; clear L; unroll a b; [easy|].
  edestruct Choice as [E|E]; rewrite E; [apply IH|]; shorter.
Qed.

Ltac by_choice P := apply (over_choice P); intros; unfold Rmax, Rmin; destruct Rle_dec; auto.

Lemma fact_maximum_bound a b x f : integer a -> integer b -> a <= b ->
  (each k from a to b, f k <= x) -> maximum a b f <= x.
Proof. by_choice (fun v => v <= x). Qed.
Lemma fact_maximum_strict_bound a b x f : integer a -> integer b -> a <= b ->
  (each k from a to b, f k < x) -> maximum a b f < x.
Proof. by_choice (fun v => v < x). Qed.
Lemma fact_minimum_bound a b x f : integer a -> integer b -> a <= b ->
  (each k from a to b, f k >= x) -> minimum a b f >= x.
Proof. by_choice (fun v => v >= x). Qed.
Lemma fact_minimum_strict_bound a b x f : integer a -> integer b -> a <= b ->
  (each k from a to b, f k > x) -> minimum a b f > x.
Proof. by_choice (fun v => v > x). Qed.

Lemma fact_iterate_zero n x f : n <= 0 -> iterate x n f = x.
Proof. intro; unfold iterate; rewrite count_empty; [easy | lra]. Qed.
Lemma fact_iterate_step n x f : integer n -> n >= 0 -> iterate x (n + 1) f = f (iterate x n f).
Proof.
  intros I P; destruct (natural_is n I P) as [k ->]; unfold iterate.
  now rewrite (count_is _ _ (S k)), (count_is _ _ k) by (rewrite ?S_INR; ring).
Qed.

Lemma fact_power_integer j n : integer j -> integer n -> n >= 0 -> power j n = floor (power j n).
Proof.
  intros [z ->]%integer_is I P; destruct (natural_is n I P) as [k ->].
  rewrite power_INR, pow_IZR; apply integer_IZR.
Qed.

Lemma fact_prod_constant a b x : integer a -> integer b -> a <= b + 1 ->
  product a b (fun _ => x) = power x (b - a + 1).
Proof.
  intros; unroll a b.
  - assert (b + 1 <= a) by auto using integer_gap; rewrite fact_power_zero; lra.
  - rewrite IH, (fact_power_step (b - a)) by (auto; lra).
    replace (b - 1 - a + 1) with (b - a); ring.
Qed.

Lemma fact_sum_cauchy_schwarz a b f g : integer a -> integer b ->
  power (sum a b (fun k => f k * g k)) 2
  <= sum a b (fun k => power (f k) 2) * sum a b (fun k => power (g k) 2).
Proof.
  intros; rewrite square.
  assert (Form : forall x y, 2 * x * y * sum a b (fun k => f k * g k)
    <= x * x * sum a b (fun k => power (f k) 2) + y * y * sum a b (fun k => power (g k) 2)).
  { intros; unroll a b; [lra|]; rewrite (square (f b)), (square (g b)).
    pose proof (Rle_0_sqr (x * f b - y * g b)); unfold Rsqr in *; nra. }
  revert Form; generalize (sum a b (fun k => f k * g k)) (sum a b (fun k => power (f k) 2))
    (sum a b (fun k => power (g k) 2)); intros C F G Form.
  assert (0 <= F) as [| <-] by (specialize (Form 1 0); lra).
  - specialize (Form C F); apply (Rmult_le_reg_l F); nra.
  - destruct (Req_dec C 0) as [->|]; [lra|]; pose proof (Form 0 1).
    specialize (Form ((G + 1) / C) 1).
    replace (2 * _ * 1 * C) with (2 * (G + 1)) in Form by (now field); lra.
Qed.

(* Hofbauer's proof. Halving an angle splits 1/sin^2 in two, and 1/x^2 is below 1/sin(x)^2. *)
Lemma odd_angle n k : n >= 1 -> 0 <= k -> k <= n - 1 -> 0 < (2 * k + 1) * (PI / (4 * n)) < PI / 2.
Proof.
  intros; assert (0 < PI / (4 * n)) by (apply Rdiv_lt_0_compat; [apply PI_RGT_0 | lra]).
  replace (PI / 2) with (2 * n * (PI / (4 * n))) by (field; lra); split; nra.
Qed.

Lemma two_power p : integer (2 ^ p) /\ 2 ^ p >= INR p + 1 /\ 2 ^ p >= 1.
Proof. induction p; rewrite ?S_INR; simpl; unpack; conjuncts; auto; lra. Qed.

Lemma cosecants p (n := 2 ^ p) :
  sum 0 (n - 1) (fun k => / sin ((2 * k + 1) * (PI / (4 * n))) ^ 2) = 2 * n * n.
Proof.
  subst n; induction p as [|p IH].
  - rewrite pow_O, Rminus_diag_eq, fact_sum_single by auto.
    replace (_ * (PI / _)) with (PI / 4) by field; rewrite sin_PI4.
    replace (/ _) with (sqrt 2 * sqrt 2) by (field; apply sqrt2_neq_0); rewrite sqrt_sqrt; lra.
  - destruct (two_power p) as (? & _ & ?); change (2 ^ S p) with (2 * 2 ^ p); set (n := 2 ^ p) in *.
    rewrite (fact_sum_split 0 _ (n - 1)), (fact_sum_reverse (n - 1 + 1) _ (2 * n - 1))
      by (auto; lra).
    rewrite (Rminus_diag_eq (2 * n - 1)) by easy.
    replace (2 * n - 1 - (n - 1 + 1)) with (n - 1) by ring; rewrite <- sum_plus.
    replace (2 * (2 * n) * (2 * n)) with (4 * (2 * n * n)) by ring.
    rewrite <- IH; erewrite <- sum_scale by reflexivity; apply sum_equal; auto; intros k ? ? ?.
    destruct (odd_angle (2 * n) k); try lra; set (y := (2 * k + 1) * (PI / (4 * (2 * n)))) in *.
    replace ((2 * k + 1) * _) with (2 * y) by (unfold y; field; lra).
    replace (_ * (PI / _)) with (PI / 2 - y) by (unfold y; field; lra).
    assert (0 < sin y /\ 0 < cos y) as [] by (split; [apply sin_gt_0 | apply cos_gt_0]; lra).
    rewrite sin_shift, sin_2a, <- (Rmult_1_r (4 * _)), <- (sin2_cos2 y); unfold Rsqr; field; lra.
Qed.

Lemma odd_squares p : sum 0 (2 ^ p - 1) (fun k => / (2 * k + 1) ^ 2) <= PI * PI / 8.
Proof.
  destruct (two_power p) as (? & _ & ?); pose proof (cosecants p) as E; cbv zeta in E.
  set (n := 2 ^ p) in *; pose proof PI_RGT_0.
  replace (PI * PI / 8) with ((PI / (4 * n)) ^ 2 * (2 * n * n)) by (field; lra).
  rewrite <- E; erewrite <- sum_scale by reflexivity; apply sum_le; auto; intros k ? ? ?.
  destruct (odd_angle n k) as [Y ?]; auto; set (y := (2 * k + 1) * _) in *.
  replace (/ (2 * k + 1) ^ 2) with ((PI / (4 * n)) ^ 2 * / y ^ 2) by (unfold y; field; lra).
  pose proof (sin_lt_x y Y); assert (0 < sin y) by (apply sin_gt_0; lra).
  apply Rmult_le_compat_l, Rinv_le_contravar; [apply pow2_ge_0 | nra | nra].
Qed.

Lemma fact_sum_inverse_squares a b : integer a -> integer b -> a >= 1 ->
  sum a b (fun k => 1 / power k 2) <= power PI 2 / 6.
Proof.
  intros; rewrite square; pose proof PI2_3_2; set (f k := 1 / power k 2).
  assert (Positive : forall k, 1 <= k -> f k >= 0).
  { intros; unfold f; rewrite square; left; apply Rdiv_lt_0_compat; nra. }
  assert (Halves : forall n, integer n -> n >= 0 ->
    sum 1 (2 * n) f = sum 0 (n - 1) (fun k => / (2 * k + 1) ^ 2) + sum 1 n f / 4).
  { intros n ? ?; along 1 n; [assert (n + 1 <= 1) by auto using integer_gap; rewrite !sum_empty; lra|].
    rewrite (sum_last 1 (2 * n)), (sum_last 1 (2 * n - 1)), (sum_last 1 n), (sum_last 0)
      by (auto; lra).
    replace (2 * n - 1 - 1) with (2 * (n - 1)) by ring; rewrite IH by lra.
    unfold f; rewrite !square; field; lra. }
  assert (Bound : forall p, sum 1 (2 ^ p) f <= PI * PI / 6).
  { induction p; [rewrite pow_O, fact_sum_single by auto; unfold f; rewrite square; nra|].
    destruct (two_power p) as (? & _ & ?); pose proof (odd_squares p).
    change (2 ^ S p) with (2 * 2 ^ p); rewrite Halves by (auto; lra); lra. }
  destruct (Rlt_le_dec b a); [rewrite sum_empty; nra|].
  destruct (natural_is b) as [p P]; [easy | lra |]; destruct (two_power p) as (? & ? & ?).
  assert (sum 1 b f <= sum 1 (2 ^ p) f) as Longer by (apply sum_longer; auto; lra).
  rewrite (fact_sum_split 1 b (a - 1)) in Longer by (auto; lra).
  replace (a - 1 + 1) with a in Longer by ring; specialize (Bound p).
  assert (sum 1 (a - 1) f >= 0) by (apply sum_nonnegative; auto); lra.
Qed.
