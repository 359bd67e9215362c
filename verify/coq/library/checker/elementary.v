(** * Intervals with rational ends, and bounds on sqrt, exp, ln and PI *)

Require Import Arith ZArith Reals Machin QArith Qround Qreals Lra Lia Bool List.
From JaoVerify Require Import numbers.
Import ListNotations.
Open Scope R_scope.

Definition interval := (Q * Q)%type.
Definition within (i : interval) v := Q2R (fst i) <= v <= Q2R (snd i).

Definition length_gap (q : Q) := (Z.log2 (Z.abs (Qnum q)) - Z.log2 (Zpos (Qden q)))%Z.

Definition round_down bits q :=
  let q := Qred q in
  if (Z.log2 (Z.max (Z.abs (Qnum q)) (Zpos (Qden q))) <=? 2 * bits)%Z then q else
  let unit := (2 ^ (length_gap q - bits))%Q in ((Qfloor (q / unit) # 1) * unit)%Q.

(* A single number stays exact for far longer. *)
Definition shorten bits (i : interval) : interval :=
  if Qeq_bool (fst i) (snd i) then
    let q := Qred (fst i) in
    if (Z.log2 (Z.max (Z.abs (Qnum q)) (Zpos (Qden q))) <=? 32 * bits)%Z then (q, q)
    else (round_down bits (fst i), - round_down bits (- snd i))%Q
  else (round_down bits (fst i), - round_down bits (- snd i))%Q.

Definition reciprocal (i : interval) : option interval :=
  if Qle_bool (fst i) 0 && Qle_bool 0 (snd i) then None else Some (/ snd i, / fst i)%Q.

Lemma round_down_ok bits q : Q2R (round_down bits q) <= Q2R q.
Proof.
  unfold round_down; destruct Z.leb; [to_real; lra|]; set (unit := (2 ^ _)%Q).
  assert (P : 0 < Q2R unit) by (unfold unit; to_real; apply powerRZ_lt; lra); clearbody unit.
  destruct (Qfloor_real (Qred q / unit)) as [L _]; to_real.
  apply (Rmult_le_compat_r (Q2R unit)) in L; [|lra]; eapply Rle_trans;
    [exact L | right; field; lra].
Qed.

Lemma shorten_ok bits i v : within i v -> within (shorten bits i) v.
Proof.
  unfold within, shorten; pose proof (round_down_ok bits (fst i)).
  pose proof (round_down_ok bits (- snd i)).
  destruct (Qeq_real (fst i) (snd i)); [destruct Z.leb|]; cbn [fst snd]; to_real; lra.
Qed.

Lemma reciprocal_ok i j v : within i v -> reciprocal i = Some j -> within j (/ v).
Proof.
  unfold within, reciprocal; intro.
  assert (N : forall a b, a <= b < 0 -> / b <= / a).
  { intros; apply Ropp_le_cancel; rewrite <- !Rinv_opp; apply Rinv_le_contravar; lra. }
  destruct (Qle_real (fst i) 0), (Qle_real 0 (snd i)); intros [= <-]; cbn [fst snd]; to_real;
    split; first [apply Rinv_le_contravar; lra | apply N; lra].
Qed.

Definition sqrt_bounds bits (x : Q) : option interval :=
  let unit := Pos.shiftl (Qden x) (Z.to_N bits) in
  let root := Z.sqrt (Z.shiftl (Qnum x * Zpos (Qden x)) (2 * bits)) in
  let low := root # unit in
  let high := if Qeq_bool (low * low) x then low else root + 1 # unit in
  if Qle_bool (low * low) x && Qle_bool x (high * high) && Qle_bool 0 high
  then Some (low, high) else None.

Lemma sqrt_bounds_ok bits x i : sqrt_bounds bits x = Some i -> within i (sqrt (Q2R x)).
Proof.
  unfold sqrt_bounds; set (low := Z.sqrt _ # _); set (high := if Qeq_bool _ _ then _ else _).
  clearbody high low.
  destruct (Qle_real (low * low) x), (Qle_real x (high * high)), (Qle_real 0 high); intros [= <-].
  to_real; pose proof (sqrt_pos (Q2R x)); pose proof (sqrt_sqrt (Q2R x) ltac:(nra)).
  split; cbn [fst snd]; nra.
Qed.

(* If t is at most c times term n of the series, this is at most c times all terms from n on.
   A negative c turns that into an upper bound. *)
Fixpoint exp_tail (x : Q) (fuel n : nat) (t : Z) : Z :=
  match (if (Z.abs t <=? 1)%Z then O else fuel), fuel with
  | S _, S fuel => t + exp_tail x fuel (S n) (Qfloor ((t # 1) * (x / (Z.of_nat (S n) # 1))))
  | _, _ => Z.min t (2 * t)
  end.

Section Taylor.
Variable x : R.
Hypothesis small : 0 <= x <= / 2.
Let part n := / INR (Factorial.fact n) * x ^ n.

Lemma part_next n : part (S n) = part n * (x / INR (S n)) /\ 0 <= x / INR (S n) <= / 2.
Proof.
  pose proof (pos_INR n); split.
  - unfold part; rewrite fact_simpl, mult_INR, S_INR; simpl; field; split;
      [lra | apply INR_fact_neq_0].
  - assert (x / INR (S n) * (INR n + 1) = x) by (rewrite S_INR; field; lra); nra.
Qed.

Lemma part_nonnegative n : 0 <= part n.
Proof. induction n; [unfold part; simpl; lra | destruct (part_next n); nra]. Qed.

Lemma exp_remainder n : E1 x n <= exp x <= E1 x n + part n.
Proof.
  assert (Step : forall k, E1 x (S k) = E1 x k + part (S k)) by easy; split.
  - apply growing_ineq; [|apply E1_cvg]; intro k; rewrite Step; pose proof (part_nonnegative (S k));
      lra.
  - assert (Above : forall k, (k >= n)%nat -> E1 x k + part k <= E1 x n + part n).
    { induction 1 as [|k]; [lra|]; rewrite Step; destruct (part_next k), (part_nonnegative k);
        nra. }
    apply Rnot_lt_le; intro; destruct (E1_cvg x (exp x - E1 x n - part n)) as [k Near]; [lra|].
    specialize (Near (k + n)%nat ltac:(lia)); apply Rabs_def2 in Near.
    pose proof (Above (k + n)%nat ltac:(lia)); pose proof (part_nonnegative (k + n)); lra.
Qed.

Lemma exp_tail_ok q c fuel : Q2R q = x -> forall n t, IZR t <= c * part n ->
  IZR (exp_tail q fuel n t) <= c * (exp x - E1 x n + part n).
Proof.
  intro X; assert (Last : forall n t, IZR t <= c * part n ->
    IZR (Z.min t (2 * t)) <= c * (exp x - E1 x n + part n)).
  { intros n t ?; pose proof (exp_remainder n); pose proof (IZR_le _ _ (Z.le_min_l t (2 * t))).
    pose proof (IZR_le _ _ (Z.le_min_r t (2 * t))); rewrite mult_IZR in *; destruct (Rle_dec 0 c);
      nra. }
  induction fuel as [|fuel IH]; intros n t T; cbn [exp_tail]; destruct Z.leb; auto.
  rewrite plus_IZR; eapply Rle_trans; [apply Rplus_le_compat; [exact T | apply IH]|].
  - eapply Rle_trans; [apply Qfloor_real|]; to_real; rewrite <- INR_IZR_INZ, X.
    destruct (part_next n) as [-> ?]; nra.
  - change (E1 x (S n)) with (E1 x n + part (S n)); lra.
Qed.
End Taylor.

(* From lower bounds on c*v, for c = 2^bits and c = -2^bits. *)
Definition unscaled bits (scaled : Z -> Z) : interval :=
  let unit := Z.to_pos (2 ^ bits) in (scaled (Zpos unit) # unit, - scaled (Zneg unit) # unit).

Lemma unscaled_ok bits scaled v :
  (forall c, IZR (scaled c) <= IZR c * v) -> within (unscaled bits scaled) v.
Proof.
  intro H; unfold unscaled, within, Q2R; generalize (Z.to_pos (2 ^ bits)); intro u;
    cbn [fst snd Qnum Qden].
  pose proof (H (Zpos u)); pose proof (H (Zneg u));
    change (IZR (Zneg u)) with (- IZR (Zpos u)) in *.
  assert (P : 0 < IZR (Zpos u)) by now apply IZR_lt.
  rewrite opp_IZR; split; apply (Rmult_le_reg_r _ _ _ P); rewrite Rmult_assoc, Rinv_l; lra.
Qed.

Fixpoint exp_halved bits (halvings : nat) (x : Q) : option interval :=
  match halvings with
  | O => if Qle_bool 0 x && Qle_bool x (/ 2)
      then Some (unscaled bits (exp_tail x (Z.to_nat bits) 0)) else None
  | S halvings =>
      try_ i <- exp_halved bits halvings (x / 2);;
      if Qle_bool 0 (fst i) then Some (shorten bits (fst i * fst i, snd i * snd i)%Q) else None
  end.

Lemma exp_halved_ok bits n : forall x i, exp_halved bits n x = Some i -> within i (exp (Q2R x)).
Proof.
  induction n; cbn [exp_halved]; intros x i.
  - destruct (Qle_real 0 x), (Qle_real x (/ 2)); intros [= <-]; to_real; apply unscaled_ok; intro c.
    eapply Rle_trans; [apply (exp_tail_ok (Q2R x)) with (c := IZR c)|]; unfold E1; simpl; lra.
  - destruct exp_halved as [j|] eqn:E; [apply IHn in E | easy].
    destruct (Qle_real 0 (fst j)); intro; unpack; apply shorten_ok; unfold within in *;
      cbn [fst snd].
    to_real; replace (Q2R x) with (Q2R x / 2 + Q2R x / 2) by lra; rewrite exp_plus; nra.
Qed.

Definition exp_bounds bits (x : Q) : option interval :=
  let halvings := Z.max 0 (length_gap x + 2) in
  let at_ y := exp_halved (bits + halvings) (Z.to_nat halvings) y in
  if Qle_bool 0 x then at_ x else try_ i <- at_ (- x)%Q;; reciprocal i.

Lemma exp_bounds_ok bits x i : exp_bounds bits x = Some i -> within i (exp (Q2R x)).
Proof.
  unfold exp_bounds; intro; branches; eauto using exp_halved_ok.
  rewrite <- (Rinv_inv (exp _)), <- exp_Ropp, <- Q2R_opp; eauto using reciprocal_ok, exp_halved_ok.
Qed.

(* About scale * 2 artanh z. It is only a guess, so nothing is proved of it. *)
Fixpoint artanh (fuel : nat) (n scale : Z) (z : Q) : Z :=
  match fuel, (scale =? 0)%Z with
  | S fuel, false =>
      let odd := Z.quot (scale * Qnum z) (Zpos (Qden z)) in
      Z.quot (2 * odd) n + artanh fuel (n + 2) (Z.quot (odd * Qnum z) (Zpos (Qden z))) z
  | _, _ => 0
  end.

Definition ln_guess bits (x : Q) : Q :=
  let k := length_gap x in
  let precision := (bits / 2 + Z.log2 (Z.abs k) + 10)%Z in
  let series := artanh (Z.to_nat precision) 1 (2 ^ precision) in
  let y := (x / 2 ^ k)%Q in
  series (round_down precision ((y - 1) / (y + 1))) + k * series (1 # 3) # Z.to_pos (2 ^ precision).

(* For any y, the tangents at exp y give y + 1 - exp y / x <= ln x <= y - 1 + x / exp y. *)
Definition ln_bounds bits (x : Q) : option interval :=
  let y := ln_guess bits x in
  try_ i <- exp_bounds bits y;;
  if Qle_bool x 0 || Qle_bool (fst i) 0 then None
    else Some (y + 1 - snd i / x, y - 1 + x / fst i)%Q.

Lemma ln_bounds_ok bits x i : ln_bounds bits x = Some i -> 0 < Q2R x /\ within i (ln (Q2R x)).
Proof.
  unfold ln_bounds; generalize (ln_guess bits x); intro y.
  destruct exp_bounds as [j|] eqn:E; [apply exp_bounds_ok in E as [L H] | easy].
  destruct (Qle_real x 0), (Qle_real (fst j) 0); intros [= <-]; unfold within; cbn [fst snd];
    to_real.
  pose proof (ln_tangent (Q2R (snd j) / Q2R x) ltac:(apply Rdiv_lt_0_compat; lra)).
  pose proof (ln_tangent (Q2R x / Q2R (fst j)) ltac:(apply Rdiv_lt_0_compat; lra)).
  rewrite ln_div in * by lra; pose proof (ln_le _ _ (exp_pos _) H).
  pose proof (ln_le (Q2R (fst j)) _ ltac:(lra) L); rewrite ln_exp in *; lra.
Qed.

Definition machin_term (n : nat) : Q :=
  let k := Z.of_nat (2 * n + 1) in (-1) ^ Z.of_nat n * (2 * (/ 3) ^ k + (/ 7) ^ k) / (k # 1).

Fixpoint machin (n : nat) (c : Z) : Z :=
  Qfloor ((c # 1) * machin_term n) + match n with O => 0 | S n => machin n c end.

Definition pi_bounds bits : interval :=
  let n := Z.to_nat (bits / 6) in
  (4 * fst (unscaled bits (machin (S (2 * n)))), 4 * snd (unscaled bits (machin (2 * n))))%Q.

Lemma pi_bounds_ok bits : within (pi_bounds bits) PI.
Proof.
  assert (T : forall n c, IZR (Qfloor ((c # 1) * machin_term n)) <= IZR c * tg_alt PI_2_3_7_tg n).
  { intros; eapply Rle_trans; [apply Qfloor_real|]; unfold machin_term, tg_alt, PI_2_3_7_tg,
      Ratan_seq.
    to_real; rewrite <- !pow_powerRZ, <- INR_IZR_INZ; lra. }
  assert (B : forall n, within (unscaled bits (machin n)) (sum_f_R0 (tg_alt PI_2_3_7_tg) n)).
  { intro n; apply unscaled_ok; intro c; induction n; cbn [machin sum_f_R0]; rewrite plus_IZR;
      [specialize (T O c) | specialize (T (S n) c)]; lra. }
  unfold pi_bounds; generalize (Z.to_nat (bits / 6)); intro n; pose proof (PI_2_3_7_ineq n).
  destruct (B (2 * n)%nat), (B (S (2 * n))); unfold within; cbn [fst snd]; to_real; lra.
Qed.
