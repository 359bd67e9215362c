(** * The standard facts about series *)

Require Import Reals Lra List FunctionalExtensionality.
From JaoVerify Require Import meaning numbers ranges standard sums.
Import ListNotations.
Open Scope R_scope.

Notation "'each' k 'past' a , P" := (forall k, integer k -> k >= a -> P)
  (at level 200, k name, a at level 69, only parsing).

Definition tends a f l := forall eps, eps > 0 -> exists n, each i past n, Rabs (sum a i f - l) < eps.

Lemma tends_limit a f l : integer a -> tends a f l <-> Un_cv (partial_sums a f) l.
Proof.
  intro A; split; intros T eps [n Near]%T.
  - destruct (integer_above n a) as (i & I & ? & ?), (integer_from a i A I) as [m ->]; [lra|].
    exists m; intros k ?%le_INR; apply Near; auto; lra.
  - exists (a + INR n); intros i I ?; pose proof (pos_INR n).
    destruct (integer_from a i A I) as [m ->]; [lra|]; apply Near, INR_le; lra.
Qed.

Notation convergent a f := (indicator (converges a f) > 0).

Lemma series_tends a f : integer a -> convergent a f -> tends a f (series a f).
Proof.
  rewrite indicator_true; intros A C; apply tends_limit; auto; unfold series; destruct either; [|easy].
  now destruct R_complete.
Qed.

Lemma tends_series a f l : integer a -> tends a f l -> convergent a f /\ series a f = l.
Proof.
  intros A T%tends_limit; auto.
  assert (C : convergent a f) by (apply indicator_true, CV_Cauchy; now exists l).
  split; auto; eapply UL_sequence; [apply tends_limit, series_tends|]; eauto.
Qed.

Lemma tends_combined {a f l b g m} x y z j n c h : tends a f l -> tends b g m -> integer j ->
  (each i past n, sum c i h = x * sum a (i + j) f + y * sum b i g + z) ->
  tends c h (x * l + y * m + z).
Proof.
  intros F G J E eps ?; pose proof (Rabs_pos x); pose proof (Rabs_pos y).
  set (d := eps / (Rabs x + Rabs y + 1)); assert (D : d > 0) by (apply Rdiv_lt_0_compat; lra).
  destruct (F d D) as [p P], (G d D) as [q Q], (integer_above (p - j) q) as (r & _ & ? & ?).
  destruct (integer_above r n) as (s & _ & ? & ?); exists s; intros i I ?.
  specialize (P (i + j) ltac:(auto) ltac:(lra)); specialize (Q i I ltac:(lra)).
  rewrite E by (auto; lra).
  replace (_ - _) with (x * (sum a (i + j) f - l) + y * (sum b i g - m)) by ring.
  eapply Rle_lt_trans; [apply Rabs_triang|]; rewrite !Rabs_mult.
  replace eps with (d * (Rabs x + Rabs y + 1)) by (unfold d; field; lra); clearbody d; nra.
Qed.

Lemma tends_linear {a f l g m} x y : tends a f l -> tends a g m ->
  tends a (fun k => x * f k + y * g k) (x * l + y * m).
Proof.
  intros F G; rewrite <- (Rplus_0_r (x * l + _)); apply (tends_combined x y 0 0 0 _ _ F G); auto.
  intros; rewrite !Rplus_0_r; now apply sum_linear.
Qed.

Lemma tends_moved {a f l} z j n c h : tends a f l -> integer j ->
  (each i past n, sum c i h = sum a (i + j) f + z) -> tends c h (l + z).
Proof.
  intros F J E; replace (l + z) with (1 * l + 0 * l + z) by ring.
  apply (tends_combined 1 0 z j n _ _ F F J); intros; rewrite E by auto; ring.
Qed.

Lemma tends_near {a f l} eps n : tends a f l -> eps > 0 ->
  exists i, integer i /\ i >= n /\ l - eps < sum a i f < l + eps.
Proof.
  intros T [m Near]%T; destruct (integer_above m n) as (i & I & M & ?); exists i.
  destruct (Rabs_def2 _ _ (Near i I M)); conjuncts; auto; lra.
Qed.

Lemma fact_series_upper a n x f : integer a -> convergent a f ->
  (each i past n, sum a i f <= x) -> series a f <= x.
Proof.
  intros A T%series_tends B; auto; apply Rnot_lt_le; intro.
  destruct (tends_near (series a f - x) n T) as (i & I & N & ?); [|specialize (B i I N)]; lra.
Qed.

Lemma fact_series_lower a n x f : integer a -> convergent a f ->
  (each i past n, sum a i f >= x) -> series a f >= x.
Proof.
  intros A T%series_tends B; auto; apply Rnot_lt_ge; intro.
  destruct (tends_near (x - series a f) n T) as (i & I & N & ?); [|specialize (B i I N)]; lra.
Qed.

Lemma fact_series_partial a b f : integer a -> integer b -> convergent a f ->
  (each k past a, f k >= 0) -> sum a b f <= series a f.
Proof.
  intros; apply Rge_le, (fact_series_lower a b); auto; intros.
  apply Rle_ge, sum_longer; auto; [lra | shorter].
Qed.

Lemma fact_converges_linear a x y f g : integer a -> convergent a f -> convergent a g ->
  convergent a (fun k => x * f k + y * g k).
Proof. intros; eapply tends_series, tends_linear; auto using series_tends. Qed.

Lemma fact_series_linear a x y f g : integer a -> convergent a f -> convergent a g ->
  series a (fun k => x * f k + y * g k) = x * series a f + y * series a g.
Proof. intros; apply tends_series, tends_linear; auto using series_tends. Qed.

Lemma fact_series_order a f g : integer a -> convergent a f -> convergent a g ->
  (each k past a, f k <= g k) -> series a f <= series a g.
Proof.
  intros A F G L; enough (0 <= 1 * series a g + -1 * series a f) by lra.
  rewrite <- fact_series_linear, <- (sum_empty a (a - 1) (fun k => 1 * g k + -1 * f k))
    by (auto; lra).
  apply fact_series_partial; auto using fact_converges_linear; intros k I K.
  specialize (L k I K); lra.
Qed.

Lemma tends_later a b f : integer a -> integer b -> a <= b + 1 -> convergent a f ->
  tends (b + 1) f (series a f + - sum a b f).
Proof.
  intros A B L T%series_tends; auto; apply (tends_moved _ 0 b _ _ T); auto; intros.
  rewrite Rplus_0_r, (fact_sum_split a i b) by (auto; lra); ring.
Qed.

Lemma fact_series_split a b f : integer a -> integer b -> convergent a f -> a <= b + 1 ->
  series a f = sum a b f + series (b + 1) f.
Proof. intros A B C L; destruct (tends_series (b + 1) _ _ ltac:(auto) (tends_later a b f A B L C)); lra. Qed.

Lemma fact_converges_start a b f : integer a -> integer b -> convergent a f -> convergent b f.
Proof.
  intros A B C; destruct (Rle_dec a b).
  - replace b with (b - 1 + 1) by ring; eapply tends_series, (tends_later a); auto; lra.
  - eapply tends_series, (tends_moved (sum b (a - 1) f) 0 a _ _ (series_tends a f A C)); auto.
    intros; rewrite Rplus_0_r, (fact_sum_split b i (a - 1)) by (auto; lra).
    replace (a - 1 + 1) with a; ring.
Qed.

Lemma tends_shifted a j f : integer a -> integer j -> convergent a f ->
  tends (a - j) (fun k => f (k + j)) (series a f).
Proof.
  intros A J T%series_tends; auto; rewrite <- (Rplus_0_r (series a f)).
  apply (tends_moved 0 j 0 _ _ T J); intros; rewrite (fact_sum_shift a _ j), Rplus_0_r.
  f_equal; ring.
Qed.

Lemma fact_converges_shift a j f : integer a -> integer j -> convergent a f ->
  convergent (a - j) (fun k => f (k + j)).
Proof. intros; eapply tends_series, tends_shifted; auto. Qed.

Lemma fact_series_shift a j f : integer a -> integer j -> convergent a f ->
  series a f = series (a - j) (fun k => f (k + j)).
Proof. intros; symmetry; apply tends_series, tends_shifted; auto. Qed.

Lemma fact_converges_bounded a n x f : integer a -> (each k past a, f k >= 0) ->
  (each i past n, sum a i f <= x) -> convergent a f.
Proof.
  intros A P B; apply indicator_true, CV_Cauchy, growing_cv; unfold partial_sums.
  - intro; apply sum_longer; auto; [rewrite S_INR; lra | shorter].
  - exists x; intros ? [m ->]; destruct (integer_above (a + INR m) n) as (i & ? & ? & ?).
    apply Rle_trans with (sum a i f); auto; apply sum_longer; auto; [lra | shorter].
Qed.

Lemma fact_converges_comparison a f g : integer a -> convergent a g ->
  (each k past a, Rabs (f k) <= g k) -> convergent a f.
Proof.
  intros A G L; assert (Between : each k past a, - g k <= f k <= g k).
  { intros k I K; specialize (L k I K); unfold Rabs in L; destruct Rcase_abs; lra. }
  replace f with (fun k => 1 * (f k + g k) + -1 * g k) by (extensionality k; ring).
  apply fact_converges_linear; auto; apply (fact_converges_bounded a a (2 * series a g)); auto.
  - intros k I K; specialize (Between k I K); lra.
  - intros i ? ?; rewrite sum_plus.
    assert (sum a i f <= sum a i g) by (apply sum_le; auto; intros; apply Between; auto; lra).
    enough (sum a i g <= series a g) by lra.
    apply fact_series_partial; auto; intros k I K; specialize (Between k I K); lra.
Qed.

Lemma tends_geometric a x : integer a -> a >= 0 -> -1 < x -> x < 1 ->
  tends a (fun k => power x k) (power x a / (1 - x)).
Proof.
  intros A ? ? ? eps ?; destruct (pow_lt_1_zero x) with (y := eps * (1 - x)) as [n Small];
    [apply Rabs_def1; lra | nra |].
  exists (a + INR n); intros i I ?; pose proof (pos_INR n).
  assert (E : sum a i (fun k => power x k) = (power x a - power x (i + 1)) / (1 - x)).
  { pose proof (fact_sum_telescope a i (fun k => - power x k / (1 - x)) A I ltac:(lra)) as T.
    erewrite sum_equal, T; auto; [field; lra|]; intros; cbv beta.
    rewrite fact_power_step by (auto; lra); field; lra. }
  destruct (natural_is (i + 1)) as [m M]; [auto | lra |]; rewrite E, M, power_INR.
  destruct (Rabs_def2 _ _ (Small m ltac:(apply INR_le; lra))).
  replace (x ^ m) with (x ^ m / (1 - x) * (1 - x)) in H5, H6 by (field; lra).
  apply Rabs_def1; unfold Rdiv in *; rewrite Rmult_minus_distr_r; nra.
Qed.

Lemma fact_converges_geometric a x : integer a -> a >= 0 -> - (1) < x -> x < 1 ->
  convergent a (fun k => power x k).
Proof. intros; eapply tends_series, tends_geometric; auto; lra. Qed.

Lemma fact_series_geometric a x : integer a -> a >= 0 -> - (1) < x -> x < 1 ->
  series a (fun k => power x k) = power x a / (1 - x).
Proof. intros; apply tends_series, tends_geometric; auto; lra. Qed.

Lemma tends_at_rate a n r x y f : r > 0 ->
  (each i past n, Rabs (sum a i f - x) <= y / power i r) -> tends a f x.
Proof.
  intros ? Near eps ?; set (c := (Rabs y + 1) / eps); pose proof (Rabs_pos y); pose proof (Rle_abs y).
  assert (c > 0) by (apply Rdiv_lt_0_compat; lra).
  destruct (integer_above n (power c (1 / r))) as (m & _ & ? & ?); exists m; intros i ? ?.
  eapply Rle_lt_trans; [apply Near; auto; lra|]; assert (c <= power i r).
  { rewrite <- (fact_root_power r c) by lra; apply power_le; try lra.
    left; now apply power_above_zero. }
  assert (eps * c = Rabs y + 1) by (unfold c; field; lra); apply (Rmult_lt_reg_r (power i r)); [lra|].
  replace (y / _ * _) with y by (field; lra); nra.
Qed.

Lemma fact_converges_limit a n r x y f : integer a -> r > 0 ->
  (each i past n, Rabs (sum a i f - x) <= y / power i r) -> convergent a f.
Proof. intros; eapply tends_series, tends_at_rate; eauto. Qed.

Lemma fact_series_limit a n r x y f : integer a -> r > 0 ->
  (each i past n, Rabs (sum a i f - x) <= y / power i r) -> series a f = x.
Proof. intros; eapply tends_series, tends_at_rate; eauto. Qed.

(* The terms from m + 1 to 2m add up to x/2 or more, however large m is. *)
Lemma fact_diverges_harmonic a n x y f : integer a -> n >= 1 -> x > 0 ->
  (each k past n, y * f k >= x / k) -> indicator (converges a f) <= 0.
Proof.
  intros A ? ? Large; apply Rnot_gt_le; intros T%series_tends; auto.
  destruct (tends_linear y 0 T T (x / 4)) as [p Near]; [lra|].
  destruct (integer_above p a) as (q & _ & ? & ?), (integer_above q n) as (m & M & ? & ?).
  destruct (Rabs_def2 _ _ (Near m M ltac:(lra))) as [_ First],
    (Rabs_def2 _ _ (Near (2 * m) ltac:(auto) ltac:(lra))) as [Whole _].
  rewrite (fact_sum_split a (2 * m) m) in Whole by (auto; lra).
  enough (x / 2 <= sum (m + 1) (2 * m) (fun k => y * f k + 0 * f k)) by lra.
  replace (x / 2) with (sum (m + 1) (2 * m) (fun _ => x / (2 * m)))
    by (rewrite sum_constant by (auto; lra); field; lra).
  apply sum_le; auto; intros k K ? ?; specialize (Large k K ltac:(lra)).
  enough (x / (2 * m) <= x / k) by lra; apply Rmult_le_compat_l, Rinv_le_contravar; lra.
Qed.
