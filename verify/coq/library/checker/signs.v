(** * The sign tables *)

Require Import ZArith Reals QArith Lra Lia Bool List.
From JaoVerify Require Import meaning numbers terms.
Import ListNotations.
Open Scope R_scope.

Record signs := Signs { negative : bool; null : bool; positive_ : bool }.

Definition has s v :=
  negative s = true /\ v < 0 \/ null s = true /\ v = 0 \/ positive_ s = true /\ v > 0.

Definition any := Signs true true true.
Definition allowed op :=
  match op with
  | Less | Greater => Signs false false true
  | AtMost | AtLeast => Signs false true true
  | Equal => Signs false true false
  | Unequal => Signs true false true
  end.

Definition between low high :=
  Signs (negb (Qle_bool 0 low)) (Qle_bool low 0 && Qle_bool 0 high) (negb (Qle_bool high 0)).
Definition sign_of q := between q q.
Definition subset '(Signs a b c) '(Signs x y z) := implb a x && implb b y && implb c z.
Definition meet '(Signs a b c) '(Signs x y z) := Signs (a && x) (b && y) (c && z).
Definition disjoint s t := subset (meet s t) (Signs false false false).
Definition settled '(Signs a b c) := negb (a && b || a && c || b && c).
Definition opposite '(Signs a b c) := Signs c b a.
Definition magnitude '(Signs a b c) := Signs false b (a || c).
Definition or_positive '(Signs a b _) := Signs a b true.
Definition plus '(Signs a b c) '(Signs x y z) :=
  Signs (a && (x || y || z) || x && (b || c)) (b && y || a && z || c && x)
    (c && (x || y || z) || z && (a || b)).
Definition times '(Signs a b c) '(Signs x y z) :=
  Signs (a && z || c && x) (b && (x || y || z) || y && (a || c)) (a && x || c && z).
Definition raised s z :=
  match z with
  | Z0 => meet (allowed Greater) (plus s any)
  | Zpos (xO _) | Zneg (xO _) => magnitude s
  | _ => s
  end.

Ltac each_sign := repeat match goal with
  | s : signs |- _ => destruct s
  | H : has _ _ |- _ => destruct H as [[]|[[]|[]]]
  end; simpl in *; subst; try discriminate.
Ltac each_flag := repeat match goal with b : bool |- _ => destruct b end; easy.
Ltac by_sign := each_sign;
  match goal with |- has _ ?v => destruct (Rtotal_order v 0) as [|[|]] end;
  unfold has; simpl; solve [left; split; [each_flag | assumption]
    | right; left; split; [each_flag | assumption] | right; right; split; [each_flag | assumption]
    | exfalso; nra].

Lemma has_any v : has any v.
Proof. by_sign. Qed.

Lemma has_between low high v : Q2R low <= v <= Q2R high -> has (between low high) v.
Proof.
  intro; unfold between; destruct (Qle_real 0 low), (Qle_real low 0), (Qle_real 0 high),
    (Qle_real high 0); to_real; by_sign.
Qed.

Lemma has_sign_of q : has (sign_of q) (Q2R q).
Proof. apply has_between; lra. Qed.

Lemma has_subset s t v : subset s t = true -> has s v -> has t v.
Proof. intros; each_sign; unpack; simpl in *; unfold has; simpl; tauto. Qed.

Lemma has_meet s t v : has s v -> has t v -> has (meet s t) v.
Proof. intros; by_sign. Qed.

Lemma has_disjoint s t v : disjoint s t = true -> has s v -> has t v -> False.
Proof. intros D S T; now destruct (has_subset _ _ _ D (has_meet _ _ _ S T)) as [[]|[[]|[]]]. Qed.

Lemma has_opposite s v : has s v -> has (opposite s) (- v).
Proof. intros; by_sign. Qed.

Lemma has_magnitude s v : has s v -> has (magnitude s) (Rabs v).
Proof. intros; unfold Rabs; destruct Rcase_abs; by_sign. Qed.

Lemma has_plus s t u v : has s u -> has t v -> has (plus s t) (u + v).
Proof. intros; by_sign. Qed.

Lemma has_times s t u v : has s u -> has t v -> has (times s t) (u * v).
Proof. intros; by_sign. Qed.

Lemma has_alike s u v :
  has s u -> (u < 0 -> v < 0) -> (u = 0 -> v = 0) -> (u > 0 -> v > 0) -> has s v.
Proof. unfold has; tauto. Qed.

Lemma has_inverse s v : has s v -> has s (/ v).
Proof.
  intro; apply (has_alike s v); auto using Rinv_lt_0_compat;
    [intros ->; apply Rinv_0 | apply Rinv_0_lt_compat].
Qed.

Lemma has_pow s v n : has s v -> has (raised s (Zpos n)) (v ^ Pos.to_nat n).
Proof.
  intro H; assert (Z : forall k, v = 0 -> v ^ Pos.to_nat k = 0) by (intros k ->; apply pow_i; lia).
  assert (P : forall k, v <> 0 -> v ^ Pos.to_nat k~0 > 0).
  { intros; rewrite Pos2Nat.inj_xO, pow_mult; apply pow_lt; nra. }
  destruct n as [k|k|]; cbn [raised].
  - apply (has_alike s v); auto; change (v ^ Pos.to_nat k~1) with (v * v ^ Pos.to_nat k~0);
      intro; assert (v ^ Pos.to_nat k~0 > 0) by (apply P; lra); nra.
  - apply (has_alike _ (Rabs v)); auto using has_magnitude; unfold Rabs; destruct Rcase_abs;
      intro; first [apply Z; lra | apply P; lra | lra].
  - now rewrite pow_1.
Qed.

Lemma has_raised s v z : has s v -> has (raised s z) (powerRZ v z).
Proof.
  intro; destruct z; [by_sign | now apply has_pow | now apply has_inverse, has_pow].
Qed.

Lemma has_positive_power s t x y : has s x -> has t y ->
  subset s (allowed AtLeast) = true -> subset t (allowed Greater) = true -> has s (power x y).
Proof.
  intros X Y S T; apply (has_subset _ _ _ T) in Y; pose proof (has_subset _ _ _ S X) as P.
  assert (x >= 0 /\ y > 0) as [] by (clear - Y P; each_sign; lra).
  apply (has_alike s x); auto using power_above_zero; [lra | intros ->; now apply power_of_zero].
Qed.

Lemma has_power s x y :
  has s x -> subset s (allowed AtLeast) = true -> has (or_positive s) (power x y).
Proof.
  intros H S; pose proof (exp_pos (y * ln x)); unfold power, Rpower.
  destruct Req_EM_T; [|destruct s as [[] [] []]; try discriminate; destruct Rle_dec; by_sign].
  apply (has_raised _ _ (Int_part y)) in H; revert H; generalize (powerRZ x (Int_part y));
    clear - S.
  destruct s as [[] [] []]; try discriminate; destruct (Int_part y) as [|[]|[]]; intros; by_sign.
Qed.

Lemma has_sqrt s v : has s v -> v >= 0 -> has (meet s (allowed AtLeast)) (sqrt v).
Proof.
  intros; pose proof (sqrt_pos v); assert (sqrt v * sqrt v = v) by (apply sqrt_sqrt; lra). by_sign.
Qed.

Lemma has_ln s v : has s (v - 1) -> v > 0 -> has s (ln v).
Proof.
  intros; apply (has_alike s (v - 1)); auto; intro; rewrite <- ln_1;
    first [apply ln_increasing | f_equal]; lra.
Qed.

Lemma has_log2 s v : has s (ln v) -> has s (log2 v).
Proof.
  intro; assert (0 < / ln 2) by (apply Rinv_0_lt_compat; pose proof ln_lt_2; lra).
  apply (has_alike s (ln v)); auto; unfold log2, Rdiv; nra.
Qed.

Lemma has_positive v : v > 0 -> has (allowed Greater) v.
Proof. intro; by_sign. Qed.

Lemma has_nonzero v : v <> 0 -> has (allowed Unequal) v.
Proof. intro; by_sign. Qed.

Lemma has_gap {M : model} e r : true_at e r <-> has (allowed (order_of r)) (value e (gap r)).
Proof.
  rewrite gap_value; unfold true_at; destruct order_of; simpl; split; intro;
    first [by_sign | each_sign; lra].
Qed.
