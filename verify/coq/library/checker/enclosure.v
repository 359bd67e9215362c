(** * Interval arithmetic on terms *)

Require Import Arith ZArith Reals QArith Qround Lra Bool List.
From JaoVerify Require Import meaning numbers ranges terms signs calculus elementary.
Import ListNotations.
Open Scope R_scope.

Definition least p q := if Qle_bool p q then p else q.
Definition greatest p q := if Qle_bool p q then q else p.
Definition negation (i : interval) : interval := (- snd i, - fst i)%Q.
Definition absolute (i : interval) : interval :=
  (greatest 0 (greatest (fst i) (- snd i)), greatest (- fst i) (snd i)).
Definition scaled q (i : interval) : interval :=
  if Qle_bool 0 q then (q * fst i, q * snd i)%Q else (q * snd i, q * fst i)%Q.

Fixpoint folded op (start : term) n (f : nat -> term) :=
  match n with O => start | S k => Bin op (folded op start k f) (f k) end.
Definition iterated n body first := Nat.iter n (fun state => body_at state body) first.
Definition nth_index a k := Num (a + Z.of_nat k # 1).

Definition single (i : option interval) : option Z :=
  try_ i <- i;; if Qeq_bool (fst i) (snd i) then as_integer (fst i) else None.

(* A binder written out, if [exact] gives its limits. *)
Definition unrolled (exact : term -> option Z) op low high body : option term :=
  try_ z <- exact high;;
  let over op start := try_ a <- exact low;;
    let at_ k := body_at (nth_index a k) body in
    Some (folded op (start (at_ O)) (Z.to_nat (z - a + 1)) at_) in
  match op with
  | Sum => over Add (fun _ => zero)
  | Product => over Mul (fun _ => one)
  | Maximum => over Max (fun first => first)
  | Minimum => over Min (fun first => first)
  | Iterate => Some (iterated (Z.to_nat (z - 1 + 1)) body low)
  | _ => None
  end.

Section Precision.
Variable bits : Z.

Definition multiplied (i j : interval) : interval :=
  let a := scaled (fst i) j in let b := scaled (snd i) j in
  shorten bits (least (fst a) (fst b), greatest (snd a) (snd b)).

Fixpoint repeated (i : interval) (n : positive) : interval :=
  let square j := multiplied (absolute j) (absolute j) in
  match n with
  | xH => i
  | xO n => square (repeated i n)
  | xI n => multiplied (square (repeated i n)) i
  end.

Definition increasing (bounds : Z -> Q -> option interval) (i : interval) : option interval :=
  try_ low <- bounds bits (fst i);;
  if Qeq_bool (fst i) (snd i) then Some low else
  try_ high <- bounds bits (snd i);; Some (fst low, snd high).

Variable box : list (term * interval).

Section Level.
(* Encloses the terms by which a function is defined. *)
Variable again : term -> option interval.

Definition enclose1 op a (i : interval) : option interval :=
  match op with
  | Neg => Some (negation i)
  | Sqrt => increasing sqrt_bounds i
  | Log => increasing ln_bounds i
  | Log2 => again (Bin Div (Un Log a) (Un Log (Num 2)))
  | Exp => increasing exp_bounds i
  | Abs => Some (absolute i)
  | Floor => Some (Qfloor (fst i) # 1, Qfloor (snd i) # 1)
  | Ceil => Some (negation (Qfloor (- snd i) # 1, Qfloor (- fst i) # 1))
  end.

Definition kl_half p q : option term :=
  try_ i <- again p;;
  Some (if Qle_bool 0 (fst i) && Qle_bool (snd i) 0 then p else Bin Mul p (Un Log (Bin Div p q))).

Definition power_from_zero b (i j : interval) : option interval :=
  if Qle_bool 0 (fst i) then if Qle_bool (fst j) 0 then None else
    if Qle_bool (snd i) 0 then Some (0, 0)%Q else
    try_ k <- again (Un Exp (Bin Mul b (Un Log (Num (snd i)))));; Some (0%Q, snd k)
  else None.

Definition enclose2 op a b (i j : interval) : option interval :=
  match op with
  | Add | Run => Some (fst i + fst j, snd i + snd j)%Q
  | Mul => Some (multiplied i j)
  | Div => try_ k <- reciprocal j;; Some (multiplied i k)
  | Min => Some (least (fst i) (fst j), least (snd i) (snd j))
  | Max => Some (greatest (fst i) (fst j), greatest (snd i) (snd j))
  | Pow =>
      match (if Qeq_bool (fst j) (snd j) then as_integer (fst j) else None) with
      | Some Z0 => Some (1, 1)%Q
      | Some (Zpos n) => Some (repeated i n)
      | Some (Zneg n) => try_ k <- reciprocal i;; Some (repeated k n)
      | None =>
          if Qle_bool (fst i) 0 then power_from_zero b i j else again (Un Exp (Bin Mul b (Un Log a)))
      end
  | Kl => try_ s <- kl_half a b;; try_ t <- kl_half (minus one a) (minus one b);;
    again (Bin Add s t)
  | Symbol _ _ => None
  end.

Fixpoint enclose_level t : option interval :=
  match find (fun entry => alike (fst entry) t) box with
  | Some entry => Some (snd entry)
  | None => option_map (shorten bits)
      match t with
      | Num q => Some (q, q)
      | Pi => Some (pi_bounds bits)
      | Un op a => try_ i <- enclose_level a;; enclose1 op a i
      | Bin op a b => try_ i <- enclose_level a;; try_ j <- enclose_level b;; enclose2 op a b i j
      | Quad (If o) a b c d =>
          try_ i <- again (gap (Rel a o b));;
          let s := between (fst i) (snd i) in
          if subset s (allowed o) then enclose_level c
          else if disjoint s (allowed o) then enclose_level d else None
      | Big op _ a b c => try_ s <- unrolled (fun t => single (again t)) op a b c;; again s
      | _ => None
      end
  end.
End Level.

Fixpoint enclose_within (depth : nat) t :=
  match depth with O => None | S depth => enclose_level (enclose_within depth) t end.
End Precision.

(* The extra bits keep these intervals inside those that the certificate was made with. *)
Definition enclosed_signs bits box t :=
  match enclose_within (bits + 40) box (height t) t with Some i => between (fst i) (snd i) | None =>
    any end.

Lemma Q2R_least p q : Q2R (least p q) = Rmin (Q2R p) (Q2R q).
Proof. unfold least; destruct (Qle_real p q); unclamp. Qed.
Lemma Q2R_greatest p q : Q2R (greatest p q) = Rmax (Q2R p) (Q2R q).
Proof. unfold greatest; destruct (Qle_real p q); unclamp. Qed.
#[export] Hint Rewrite Q2R_least Q2R_greatest : to_real.

Ltac ends := unfold within in *; cbn [fst snd negation absolute] in *; to_real.

Lemma absolute_ok i v : within i v -> within (absolute i) (Rabs v).
Proof. intro; ends; unfold Rabs; destruct Rcase_abs; unclamp. Qed.

Lemma scaled_ok q i v : within i v -> within (scaled q i) (Q2R q * v).
Proof. intro; unfold scaled; destruct (Qle_real 0 q); ends; nra. Qed.

Lemma multiplied_ok bits i j u v : within i u -> within j v -> within (multiplied bits i j) (u * v).
Proof.
  intros U V; apply shorten_ok; pose proof (scaled_ok (fst i) _ _ V);
    pose proof (scaled_ok (snd i) _ _ V).
  clear V; ends; destruct (Rle_dec 0 v); unclamp; nra.
Qed.

Lemma repeated_ok bits i v n : within i v -> within (repeated bits i n) (v ^ Pos.to_nat n).
Proof.
  assert (Square : forall j k, within j (v ^ k) ->
    within (multiplied bits (absolute j) (absolute j)) (v ^ (2 * k))).
  { intros; rewrite Nat.mul_comm, pow_mult, <- Rsqr_pow2, Rsqr_abs; apply multiplied_ok;
      now apply absolute_ok. }
  intro; induction n; cbn [repeated]; [| rewrite Pos2Nat.inj_xO; auto | now rewrite pow_1].
  rewrite Pos2Nat.inj_xI, <- tech_pow_Rmult, Rmult_comm; auto using multiplied_ok.
Qed.

Lemma increasing_ok f bits bounds i j v : within i v -> increasing bits bounds i = Some j ->
  (forall q k, bounds bits q = Some k ->
    within k (f (Q2R q)) /\ forall a b, Q2R q <= a <= b -> f a <= f b) -> within j (f v).
Proof.
  unfold increasing; intros V E B; destruct (bounds bits (fst i)) eqn:L; [|easy].
  apply B in L as [L Order]; destruct (Qeq_real (fst i) (snd i)); branches; ends.
  - now replace v with (Q2R (fst i)) by lra.
  - apply B in Heqo as [H _]; pose proof (Order v _ V); pose proof (Order (Q2R (fst i)) v); lra.
Qed.

Lemma floor_within low high v :
  within (low, high) v -> within (Qfloor low # 1, Qfloor high # 1) (floor v).
Proof.
  intro; ends; pose proof (Qfloor_real low); pose proof (floor_bounds v).
  rewrite <- (floor_Q2R high); split; apply floor_greatest; unfold floor in *; lra.
Qed.

Lemma negation_ok i v : within i v -> within (negation i) (- v).
Proof. intro; ends; lra. Qed.

Section Enclosure.
Context {M : model} (e : nat -> R).

Definition encloses (f : term -> option interval) :=
  forall t i, f t = Some i -> within i (value e t).
Definition box_ok := Forall (fun entry => within (snd entry) (value e (fst entry))).

Lemma enclose1_ok bits again op a i k : encloses again -> within i (value e a) ->
  enclose1 bits again op a i = Some k -> within k (apply1 op (value e a)).
Proof.
  intros A I E; destruct op; cbn [enclose1 apply1] in *; unpack; auto using negation_ok,
    absolute_ok;
    try (apply (increasing_ok _ _ _ _ _ _ I E); intros q ? B).
  - split; [eapply sqrt_bounds_ok; eauto | intros; now apply sqrt_le_1_alt].
  - apply ln_bounds_ok in B as []; split; auto; intros; apply ln_le; lra.
  - apply (A _ _ E).
  - split; [eapply exp_bounds_ok; eauto | intros; now apply exp_le].
  - now apply floor_within.
  - now apply negation_ok, floor_within, negation_ok.
Qed.

Lemma kl_half_ok again p q t : encloses again -> kl_half again p q = Some t ->
  value e t = value e p * ln (value e p / value e q).
Proof.
  unfold kl_half; intros A ?; branches; apply A in Heqo.
  destruct (Qle_real 0 (fst i)), (Qle_real (snd i) 0); auto; ends; simpl.
  replace (value e p) with 0; lra.
Qed.

Lemma power_from_zero_ok again b i j k v : encloses again -> within i v -> within j (value e b) ->
  power_from_zero again b i j = Some k -> within k (power v (value e b)).
Proof.
  unfold power_from_zero; intros A I J E.
  destruct (Qle_real 0 (fst i)), (Qle_real (fst j) 0); try easy.
  assert (0 <= v /\ value e b > 0) as [V B] by (ends; lra).
  pose proof (power_le 0 v _ (Rle_refl 0) V B) as Low; rewrite power_of_zero in Low by auto.
  destruct (Qle_real (snd i) 0); branches.
  - replace v with 0 by (ends; lra); rewrite power_of_zero by auto; ends; lra.
  - apply A in Heqo; cbn [value apply1 apply2] in Heqo; ends.
    rewrite <- power_positive in Heqo by lra; pose proof (power_le v _ _ V (proj2 I) B); lra.
Qed.

Lemma enclose2_ok bits again op a b i j k : encloses again ->
  within i (value e a) -> within j (value e b) ->
  enclose2 bits again op a b i j = Some k -> within k (apply2 op (value e a) (value e b)).
Proof.
  intros A I J E; destruct op; cbn [enclose2 apply2] in *; unpack; auto using multiplied_ok.
  1, 2, 5, 6: ends; unclamp.
  - branches; apply multiplied_ok; eauto using reciprocal_ok.
  - destruct (if Qeq_bool _ _ then _ else _) as [z|] eqn:Z.
    + destruct (Qeq_real (fst j) (snd j)); [apply as_integer_some in Z | easy].
      replace (value e b) with (IZR z) by (ends; lra); rewrite power_IZR.
      branches; cbn [powerRZ]; rewrite <- ?pow_inv; eauto using repeated_ok, reciprocal_ok; ends;
        lra.
    + destruct (Qle_real (fst i) 0); [eapply power_from_zero_ok; eauto|].
      rewrite power_positive; [apply (A _ _ E) | ends; lra].
  - branches; apply A in E; simpl in E.
    now rewrite (kl_half_ok _ _ _ _ A Heqo), (kl_half_ok _ _ _ _ A Heqo0) in E.
Qed.

Definition exact_ok (exact : term -> option Z) := forall t z, exact t = Some z -> value e t = IZR z.

Lemma single_ok f : encloses f -> exact_ok (fun t => single (f t)).
Proof.
  unfold single; intros F t z H; destruct (f t) as [i|] eqn:E; [apply F in E | easy].
  destruct (Qeq_real (fst i) (snd i)); [apply as_integer_some in H; ends; lra | easy].
Qed.

Lemma nth_index_value a k : value e (nth_index a k) = IZR a + INR k.
Proof. now rewrite INR_IZR_INZ, <- plus_IZR. Qed.

Lemma iterated_value n body first :
  value e (iterated n body first) = Nat.iter n (fun j => value (push j e) body) (value e first).
Proof. induction n as [|n IH]; simpl; [easy | now rewrite value_body, <- IH]. Qed.

Lemma unrolled_ok exact op i a b c s : exact_ok exact -> unrolled exact op a b c = Some s ->
  value e s = value e (Big op i a b c).
Proof.
  assert (Folded : forall op start n z,
    value e (folded op start n (fun k => body_at (nth_index z k) c))
    = fold (apply2 op) (value e start) n (fun j => value (push (IZR z + j) e) c)).
  { induction n; intro; cbn [folded fold value]; now rewrite ?IHn, ?value_body, ?nth_index_value. }
  unfold unrolled; intros X ?; branches; cbn [value apply_big];
    repeat match goal with E : exact _ = _ |- _ => apply X in E; rewrite E end;
    unfold sum, product, maximum, minimum, over, iterate;
    rewrite count_IZR, ?Folded, ?iterated_value, ?value_body, ?nth_index_value; cbn [INR];
    now rewrite ?Rplus_0_r.
Qed.

Lemma enclose_within_ok bits box depth : box_ok box -> encloses (enclose_within bits box depth).
Proof.
  intro B; unfold box_ok in B; rewrite Forall_forall in B; induction depth as [|depth IH]; [easy|].
  intro t; cbn [enclose_within]; induction t; intro k; cbn [enclose_level];
    (destruct find eqn:F; [apply find_some in F as [F%B <-%alike_eq]; intro; now unpack|]);
    unfold option_map; intro; branches; apply shorten_ok; cbn [value];
    eauto using pi_bounds_ok, enclose1_ok, enclose2_ok.
  - ends; lra.
  - apply IH, has_between in Heqo0; eapply has_subset, (has_gap e (Rel _ _ _)) in Heqo0; eauto.
    cbn [apply4]; destruct either; [auto | easy].
  - apply IH, has_between in Heqo0; cbn [apply4]; destruct either as [T|]; auto.
    apply (has_gap e (Rel _ _ _)) in T; edestruct has_disjoint; eauto.
  - change (within i (value e (Big op index t1 t2 t3))); erewrite <- unrolled_ok; eauto using single_ok.
Qed.

Lemma enclosed_signs_ok bits box t : box_ok box -> has (enclosed_signs bits box t) (value e t).
Proof.
  intro; unfold enclosed_signs; destruct enclose_within eqn:E; [|apply has_any].
  eapply has_between, enclose_within_ok; eauto.
Qed.
End Enclosure.
