(** * Lemmas on ranges of integers, and what is folded over them *)

Require Import Arith ZArith Reals Lra Lia List.
From JaoVerify Require Import meaning numbers.
Import ListNotations.
Open Scope R_scope.

Lemma integer_plus x y : integer x -> integer y -> integer (x + y).
Proof. intros [? ->]%integer_is [? ->]%integer_is; rewrite <- plus_IZR; apply integer_IZR. Qed.
Lemma integer_minus x y : integer x -> integer y -> integer (x - y).
Proof. intros [? ->]%integer_is [? ->]%integer_is; rewrite <- minus_IZR; apply integer_IZR. Qed.
Lemma integer_times x y : integer x -> integer y -> integer (x * y).
Proof. intros [? ->]%integer_is [? ->]%integer_is; rewrite <- mult_IZR; apply integer_IZR. Qed.
#[export] Hint Resolve integer_plus integer_minus integer_times integer_IZR integer_INR : core.

Lemma integer_gap j n : integer j -> integer n -> j < n -> j + 1 <= n.
Proof.
  intros [a ->]%integer_is [b ->]%integer_is ?%lt_IZR; rewrite <- plus_IZR; apply IZR_le; lia.
Qed.

Lemma integer_above x y : exists i, integer i /\ i >= x /\ i >= y.
Proof.
  exists (IZR (up (Rmax x y))); destruct (archimed (Rmax x y)).
  pose proof (Rmax_l x y); pose proof (Rmax_r x y); conjuncts; auto; lra.
Qed.

Lemma integer_from a j : integer a -> integer j -> a <= j -> exists n, j = a + INR n.
Proof. intros; destruct (natural_is (j - a)) as [n ?]; [auto | lra | exists n; lra]. Qed.

Lemma count_empty a b : b < a -> count a b = O.
Proof.
  intro; unfold count; enough (Int_part (b - a + 1) < 1)%Z by lia.
  apply lt_IZR; pose proof (floor_bounds (b - a + 1)); unfold floor in *; lra.
Qed.

Lemma count_is a b n : b - a + 1 = INR n -> count a b = n.
Proof. unfold count; intros ->; apply count_INR. Qed.

Lemma count_IZR a b : count (IZR a) (IZR b) = Z.to_nat (b - a + 1).
Proof. unfold count; now rewrite <- minus_IZR, <- plus_IZR, Int_part_IZR. Qed.

Lemma range_induction a : integer a -> forall P : R -> Prop,
  (forall b, integer b -> b < a -> P b) ->
  (forall b, integer b -> a <= b -> P (b - 1) -> P b) -> forall b, integer b -> P b.
Proof.
  intros A P Empty Step b B; destruct (Rlt_le_dec b a) as [|L]; auto.
  destruct (integer_from a b A B L) as [n ->]; clear B L; induction n; apply Step; auto.
  - simpl; lra.
  - apply Empty; auto; simpl; lra.
  - pose proof (pos_INR (S n)); lra.
  - now replace (_ - 1) with (a + INR n) by (rewrite S_INR; ring).
Qed.

(* Induction on b, the last index of a range from a: it is empty, or has a last term. *)
Ltac along a b := match goal with B : integer b |- _ =>
  repeat match goal with H : context [b] |- _ => tryif constr_eq H B then fail else revert H end;
  revert b B; refine (range_induction a ltac:(auto) _ _ _); intros b B ?; [|intro IH]; intros end.

Lemma over_empty op u a b f : b < a -> over op u a b f = u.
Proof. intro; unfold over; now rewrite count_empty. Qed.

Lemma over_last op u a b f : integer a -> integer b -> a <= b ->
  over op u a b f = op (over op u a (b - 1) f) (f b).
Proof.
  intros A B L; destruct (integer_from a b A B L) as [n ->]; unfold over.
  now rewrite (count_is _ _ (S n)), (count_is _ _ n) by (rewrite ?S_INR; ring).
Qed.

Definition sum_empty a b f : b < a -> sum a b f = 0 := over_empty _ _ a b f.
Definition product_empty a b f : b < a -> product a b f = 1 := over_empty _ _ a b f.
Definition sum_last a b f :
  integer a -> integer b -> a <= b -> sum a b f = sum a (b - 1) f + f b := over_last _ _ a b f.
Definition product_last a b f : integer a -> integer b -> a <= b ->
  product a b f = product a (b - 1) f * f b := over_last _ _ a b f.

Ltac unroll a b := along a b;
  [ rewrite ?(sum_empty a b), ?(product_empty a b), ?(over_empty _ _ a b) by assumption
  | rewrite ?(sum_last a b), ?(product_last a b), ?(over_last _ _ a b) by auto ].

Notation "'each' k 'from' a 'to' b , P" := (forall k, integer k -> a <= k -> k <= b -> P)
  (at level 200, k name, a at level 69, b at level 69, only parsing).

(* The premise of an induction hypothesis, from the same premise on the longer range. *)
Ltac shorter := intros; match goal with H : forall k, integer k -> _ |- _ => apply H; auto; lra end.

Lemma over_equal op u a b f g : integer a -> integer b -> (each k from a to b, f k = g k) ->
  over op u a b f = over op u a b g.
Proof. intros; unroll a b; [easy|]; f_equal; [apply IH|]; shorter. Qed.

Lemma sum_constant a b x : integer a -> integer b -> a <= b + 1 ->
  sum a b (fun _ => x) = (b - a + 1) * x.
Proof.
  intros; unroll a b; [|rewrite IH; lra].
  assert (b + 1 <= a) by auto using integer_gap; replace a with (b + 1); lra.
Qed.

Lemma sum_linear a b x y f g h :
  (forall j, h j = x * f j + y * g j) -> sum a b h = x * sum a b f + y * sum a b g.
Proof.
  intro E; unfold sum, over; induction (count a b) as [|k IH]; simpl; rewrite ?IH, ?E; ring.
Qed.

Lemma sum_scale a b x f h : (forall j, h j = x * f j) -> sum a b h = x * sum a b f.
Proof. intro E; rewrite (sum_linear a b x 0 f f); intros; rewrite ?E; ring. Qed.

Lemma sum_swap a b c d f :
  sum a b (fun i => sum c d (f i)) = sum c d (fun j => sum a b (fun i => f i j)).
Proof.
  unfold sum at 1 4; unfold over; induction (count a b) as [|k IH]; simpl.
  - rewrite (sum_scale c d 0 id (fun _ => 0)); intros; ring.
  - rewrite IH; symmetry; erewrite (sum_linear c d 1 1 _ (f (a + INR k))).
    + now rewrite !Rmult_1_l.
    + intro; now rewrite !Rmult_1_l.
Qed.

Lemma sum_le a b f g : integer a -> integer b -> (each k from a to b, f k <= g k) ->
  sum a b f <= sum a b g.
Proof. intros; unroll a b; [lra|]; apply Rplus_le_compat; [apply IH|]; shorter. Qed.

Lemma sum_lt a b f g : integer a -> integer b -> a <= b -> (each k from a to b, f k < g k) ->
  sum a b f < sum a b g.
Proof.
  intros; rewrite !(sum_last a b) by auto.
  apply Rplus_le_lt_compat; [apply sum_le; auto; left|]; shorter.
Qed.

Lemma maximum_member a b f : integer a -> integer b ->
  each j from a to b, f j <= maximum a b f /\ f j >= minimum a b f.
Proof.
  intros ? ? j J ? ?; unfold maximum, minimum; unroll a b; [lra|].
  destruct (Rlt_dec j b) as [L%integer_gap|]; auto; [destruct IH; [lra|] | replace j with b by lra];
    unfold Rmax at 1, Rmin at 1; repeat destruct Rle_dec; lra.
Qed.

Definition iterate (first steps : R) (f : R -> R) := Nat.iter (count 1 steps) f first.
Definition indicator (P : Prop) := if either P then 1 else 0.

Lemma indicator_true P : indicator P > 0 <-> P.
Proof. unfold indicator; destruct either; split; auto; lra || tauto. Qed.

Lemma indicator_same P Q : (P <-> Q) -> indicator P = indicator Q.
Proof. unfold indicator; repeat destruct either; tauto. Qed.
