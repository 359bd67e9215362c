(** * Derivatives, the mean value theorem, and summands *)

Require Import Arith ZArith Reals QArith Lra Lia Bool List FunctionalExtensionality.
From JaoVerify Require Import meaning numbers ranges terms.
Import ListNotations.
Open Scope R_scope.

Fixpoint derivative x t : option term :=
  if occurs x t then
    match t with
    | Var _ => Some one
    | Un op a =>
        try_ da <- derivative x a;;
        match op with
        | Neg => Some (Un Neg da)
        | Sqrt => Some (Bin Div da (Bin Mul (Num 2) t))
        | Log => Some (Bin Div da a)
        | Exp => Some (Bin Mul da t)
        | _ => None
        end
    | Bin op a b =>
        try_ da <- derivative x a;; try_ db <- derivative x b;;
        match op with
        | Add | Run => Some (Bin op da db)
        | Mul => Some (Bin Add (Bin Mul da b) (Bin Mul a db))
        | Div => Some (minus (Bin Div da b) (Bin Div (Bin Mul a db) (Bin Pow b (Num 2))))
        | Pow =>
            try_ q <- fixed b;;
            match as_integer q with
            | Some z => Some (Bin Mul (Bin Mul (Num (z # 1)) (Bin Pow a (Num (z - 1 # 1)))) da)
            | None => Some (Bin Mul (Bin Div (Bin Mul b t) a) da)
            end
        | _ => None
        end
    | _ => None
    end
  else Some zero.

(* A term whose sum over x from low to high is t. [terms] may stand for the number of indices. *)
Fixpoint summand x low high (terms : option term) t : option term :=
  let inner := summand x low high terms in
  if match terms with Some n => alike t n | None => false end then Some one else
  if alike t zero then Some zero else
  match t with
  | Big Sum _ a b c => if alike a low && alike b high then Some (body_at (Var x) c) else None
  | Un Neg a => try_ s <- inner a;; Some (Un Neg s)
  | Bin ((Add | Run) as op) a b => try_ s <- inner a;; try_ u <- inner b;; Some (Bin op s u)
  | Bin Mul a b =>
      match inner b with
      | Some s => Some (Bin Mul a s)
      | None => try_ s <- inner a;; Some (Bin Mul s b)
      end
  | Bin Div a b => try_ s <- inner a;; Some (Bin Div s b)
  | _ => None
  end.

Lemma slope_eq f g c k l :
  derivable_pt_lim f c k -> (forall v, g v = f v) -> l = k -> derivable_pt_lim g c l.
Proof. now intros ? ->%functional_extensionality ->. Qed.

Lemma slope_continuous f c l : derivable_pt_lim f c l -> continuity_pt f c.
Proof. intro; apply derivable_continuous_pt; now exists l. Qed.

Lemma slope_powerRZ z c : power_defined c (IZR z) ->
  derivable_pt_lim (fun v => powerRZ v z) c (IZR z * powerRZ c (z - 1)).
Proof.
  intro D; destruct z as [|p|p].
  - rewrite Rmult_0_l; apply (derivable_pt_lim_const 1).
  - eapply slope_eq; [apply (derivable_pt_lim_pow c (Pos.to_nat p)) | easy |].
    rewrite INR_IZR_INZ, pow_powerRZ; do 2 f_equal; lia.
  - apply power_defined_negative in D; [|lia].
    eapply slope_eq; [apply derivable_pt_lim_div;
      [apply (derivable_pt_lim_const 1) | apply (derivable_pt_lim_pow c (Pos.to_nat p)) | ] | |].
    + now apply pow_nonzero.
    + intro; unfold div_fct, fct_cte; simpl; lra.
    + replace (Zneg p - 1)%Z with (Zneg (Pos.succ p)) by lia.
      replace (Zneg p) with (- Z.of_nat (Pos.to_nat p))%Z by lia.
      rewrite opp_IZR, <- INR_IZR_INZ; unfold powerRZ, fct_cte, Rsqr; rewrite Pos2Nat.inj_succ.
      destruct (Pos2Nat.is_succ p) as [n ->]; cbn [pow pred]; field; auto using pow_nonzero.
Qed.

Lemma slope_fractional y c : c > 0 -> derivable_pt_lim (fun v => power v y) c (y * power c y / c).
Proof.
  intro C; apply (derivable_pt_lim_locally_ext (fun v => Rpower v y) _ c 0 (c + 1)); [lra | |].
  - intros v []; now rewrite power_positive.
  - eapply slope_eq; [now apply derivable_pt_lim_power | easy |]; rewrite power_positive by auto.
    unfold Rminus; rewrite Rpower_plus, Rpower_Ropp, Rpower_1 by auto; unfold Rpower; lra.
Qed.

Lemma continuous_fractional y c :
  ~ integer y -> power_defined c y -> continuity_pt (fun v => power v y) c.
Proof.
  intros N [[[C| ->]|] Y]; [eapply slope_continuous, slope_fractional, C | | easy].
  assert (P : y > 0) by (destruct Y as [[| ->]|]; [easy | destruct N; apply integer_IZR | easy]).
  intros eps E; exists (power eps (/ y)); split; [now apply power_above_zero|].
  intros v [_ L]; simpl in *; unfold R_dist in *; rewrite power_of_zero, Rminus_0_r in * by auto.
  destruct (Rle_dec v 0); [now rewrite power_fractional, Rabs_R0|].
  rewrite Rabs_right in * by (left; try apply power_above_zero; lra).
  apply Rlt_le_trans with (power (power eps (/ y)) y); [apply power_lt; lra|].
  rewrite (power_positive eps), power_positive, ln_exp by (auto; apply exp_pos).
  replace (y * _) with (ln eps) by (field; lra); rewrite exp_ln; lra.
Qed.

(* Continuous at c, and with the slope l there if P holds. *)
Definition smooth f c (P : Prop) l := continuity_pt f c /\ (P -> derivable_pt_lim f c l).

Lemma smooth_eq f g c (P Q : Prop) k l :
  smooth f c P k -> (forall v, g v = f v) -> (Q -> P /\ l = k) -> smooth g c Q l.
Proof. intros [] ->%functional_extensionality E; split; auto; intros [? ->]%E; auto. Qed.

Lemma smooth_chain g k f c P l :
  smooth f c P l -> derivable_pt_lim g (f c) k -> smooth (fun v => g (f v)) c P (k * l).
Proof.
  intros [] ?; split; [apply (continuity_pt_comp f g) | intro; apply (derivable_pt_lim_comp f g)];
    eauto using slope_continuous.
Qed.

(* The library's mean value theorem wants continuity on both sides of the ends. *)
Definition clamp a b v := Rmax a (Rmin v b).
Ltac unclamp := unfold clamp, Rmax, Rmin in *; repeat destruct Rle_dec; try lra.

Lemma smooth_clamp a b c : smooth (clamp a b) c (a < c < b) 1.
Proof.
  split.
  - intros eps ?; exists eps; split; auto; intros v [_ L]; simpl in *; unfold R_dist in *.
    apply Rabs_def2 in L; apply Rabs_def1; unclamp.
  - intros ? eps ?; assert (P : 0 < Rmin (c - a) (b - c)) by unclamp; exists (mkposreal _ P).
    intros h ? L%Rabs_def2; simpl in L; clear P.
    replace (clamp a b (c + h) - clamp a b c) with h by unclamp.
    replace (h / h - 1) with 0 by (now field); now rewrite Rabs_R0.
Qed.

Section Calculus.
Context {M : model} (e : nat -> R) (x : nat).

Lemma derivative_ok h c P t : smooth h c P 1 -> (forall v, defined (update e x (h v)) t) ->
  forall d, derivative x t = Some d ->
  smooth (fun v => value (update e x (h v)) t) c
    (P /\ defined (update e x (h c)) d) (value (update e x (h c)) d).
Proof.
  assert (Constant :
    forall t Q, occurs x t = false -> smooth (fun v => value (update e x (h v)) t) c Q 0).
  { intros s Q ?; apply (smooth_eq (fun _ => value e s) _ _ True _ 0); auto using value_fresh.
    split; [eapply slope_continuous | intro]; apply derivable_pt_lim_const. }
  intro H; induction t as [| |y|op a IHa|op a IHa b IHb| |]; intros D d; cbn [derivative];
    destruct occurs eqn:O; intro E; unpack; try (now apply Constant); try discriminate.
  - apply Nat.eqb_eq in O as ->; eapply smooth_eq; [exact H | intro; apply update_same | easy].
  - destruct (derivative x a) as [da|]; [|easy]; specialize (IHa (fun v => proj1 (D v)) _ eq_refl).
    destruct (D c) as [_ Dc]; destruct op; unpack; cbn in Dc |- *.
    + destruct IHa; split; [now apply continuity_pt_opp | intro; apply derivable_pt_lim_opp; tauto].
    + destruct IHa; split; [apply (continuity_pt_comp _ sqrt), continuity_pt_sqrt; auto; lra|].
      intros (? & ? & _ & N); eapply slope_eq;
        [apply derivable_pt_lim_comp; [auto | apply derivable_pt_lim_sqrt] | easy | cbv beta; lra].
      destruct Dc as [|Z]; auto; rewrite Z, sqrt_0 in N; lra.
    + eapply smooth_eq;
        [apply (smooth_chain ln); [exact IHa | now apply derivable_pt_lim_ln] | easy |].
      split; [tauto | lra].
    + eapply smooth_eq;
        [apply (smooth_chain exp); [exact IHa | apply derivable_pt_lim_exp] | easy |].
      split; [tauto | lra].
  - destruct (derivative x a) as [da|], (derivative x b) as [db|]; try easy.
    specialize (IHa (fun v => proj1 (D v)) _ eq_refl).
    destruct (IHb (fun v => proj1 (proj2 (D v))) _ eq_refl); pose proof IHa as [].
    pose proof (fun v => proj2 (proj2 (D v))) as Dv; pose proof (Dv c) as Dc.
    destruct op; branches; cbn - [Z.sub] in Dv, Dc |- *.
    1, 2: split; [now apply continuity_pt_plus | intro; apply derivable_pt_lim_plus; tauto].
    + split; [now apply continuity_pt_mult | intro].
      apply (derivable_pt_lim_mult (fun v => value _ a) (fun v => value _ b)); tauto.
    + split; [now apply continuity_pt_div | intro]; eapply slope_eq;
        [apply derivable_pt_lim_div; [apply H3 | apply H1 |]; tauto | easy |].
      rewrite power_IZR; unfold Rsqr; simpl; now field.
    + assert (B : forall e, value e b = IZR z).
      { intro; erewrite fixed_ok; eauto using as_integer_some. }
      rewrite B in Dc; eapply smooth_eq;
        [apply (smooth_chain (fun v => powerRZ v z)); [exact IHa | now apply slope_powerRZ] | |].
      * intro; now rewrite B, power_IZR.
      * rewrite power_IZR; tauto.
    + pose proof (as_integer_ok q) as N; rewrite Heqo0 in N.
      set (f v := value (update e x (h v)) a) in *; rewrite (fixed_ok _ b q) in Dc |- * by auto.
      replace (fun v => power _ _) with (comp (fun u => power u (Q2R q)) f)
        by (extensionality v; now rewrite (fixed_ok _ b q)).
      split; [apply continuity_pt_comp; auto using continuous_fractional | intro].
      apply derivable_pt_lim_comp; [tauto|]; apply slope_fractional.
      destruct Dc as [[[|]|] _]; tauto.
Qed.

Lemma mean_value f d a b : derivative x f = Some d -> a < b ->
  (forall v, a <= v <= b -> defined (update e x v) f) ->
  (forall v, a < v < b -> defined (update e x v) d) ->
  exists c, a < c < b /\
    value (update e x b) f - value (update e x a) f = (b - a) * value (update e x c) d.
Proof.
  intros E L F D; set (g v := value (update e x (clamp a b v)) f).
  assert (In : forall v, a <= v <= b -> clamp a b v = v) by (intros; unclamp).
  assert (G := fun c => derivative_ok _ c _ f (smooth_clamp a b c)
    ltac:(intro; apply F; clear - L; unclamp) d E); fold g in G.
  assert (Slope : forall c, a < c < b -> derivable_pt_lim g c (value (update e x c) d)).
  { intros c ?; destruct (G c) as [_ K]; rewrite In in K by lra; auto. }
  destruct (MVT g id a b (fun c C => exist _ _ (Slope c C)) (fun c _ => derivable_pt_id c) L)
    as (c & C & Q); [intros; apply G | intros; apply derivable_continuous, derivable_id |].
  exists c; split; auto; rewrite derive_pt_id in Q; unfold g, id in Q; simpl in Q.
  rewrite !In in Q; lra.
Qed.

Lemma summand_ok low high terms t :
  (forall n, terms = Some n -> value e n = sum (value e low) (value e high) (fun _ => 1)) ->
  forall s, occurs x t = false -> summand x low high terms t = Some s ->
  value e t = sum (value e low) (value e high) (fun j => value (update e x j) s).
Proof.
  intros Count; induction t; cbn [summand]; intros s O;
    (destruct (match terms with Some _ => _ | None => false end) eqn:L;
      [intro; unpack; destruct terms; [|easy]; rewrite (alike_eq _ _ L); now apply Count|]);
    (destruct (alike _ zero) eqn:Z;
      [intro; unpack; rewrite (alike_eq _ _ Z), (sum_scale _ _ 0 id); intros; cbn; ring|]);
    clear L Z; intro; branches; cbn [occurs value apply1 apply2 apply_big] in *;
    try apply orb_false_elim in O as [];
    try specialize (IHt _ O eq_refl); try specialize (IHt1 _ ltac:(assumption) eq_refl);
    try specialize (IHt2 _ ltac:(assumption) eq_refl).
  - symmetry; erewrite (sum_scale _ _ (-1)), <- IHt; intros; cbv beta; ring.
  - symmetry; erewrite (sum_linear _ _ 1 1), <- IHt1, <- IHt2; intros; cbv beta; ring.
  - symmetry; erewrite (sum_linear _ _ 1 1), <- IHt1, <- IHt2; intros; cbv beta; ring.
  - rewrite IHt2; symmetry; apply sum_scale; intro; now rewrite value_fresh.
  - rewrite IHt1, Rmult_comm; symmetry; apply sum_scale; intro; rewrite (value_fresh _ _ _ t2);
      auto; ring.
  - unfold Rdiv; rewrite IHt1, Rmult_comm; symmetry; apply sum_scale; intro.
    rewrite (value_fresh _ _ _ t2); auto; ring.
  - rewrite <- (alike_eq t1 low), <- (alike_eq t2 high) by auto; f_equal; extensionality j.
    symmetry; now apply agree_fresh_body.
Qed.
End Calculus.
