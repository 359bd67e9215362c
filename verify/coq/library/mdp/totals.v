(** * Finite sums: over the first n numbers, over a list, and over the outcomes of one round *)

Require Import Reals Lra Lia Arith Bool List.
From JaoVerify Require Import statement.
Open Scope R_scope.

Lemma one_range b : 0 <= one b <= 1.
Proof. destruct b; simpl; lra. Qed.

Lemma one_and b c : one (b && c) = one b * one c.
Proof. destruct b, c; simpl; ring. Qed.

Fixpoint sum_over {X} (l : list X) (f : X -> R) : R :=
  match l with nil => 0 | x :: rest => f x + sum_over rest f end.

Section Lists.
  Context {X : Type}.
  Implicit Types (l : list X) (f g : X -> R).

  Lemma sum_over_le l f g : (forall x, In x l -> f x <= g x) -> sum_over l f <= sum_over l g.
  Proof. induction l; simpl; intro; [lra | apply Rplus_le_compat; auto]. Qed.

  Lemma sum_over_ext l f g : (forall x, In x l -> f x = g x) -> sum_over l f = sum_over l g.
  Proof. induction l; simpl; intro; f_equal; auto. Qed.

  Lemma sum_over_plus l f g : sum_over l (fun x => f x + g x) = sum_over l f + sum_over l g.
  Proof. induction l; simpl; lra. Qed.

  Lemma sum_over_scale l c f : sum_over l (fun x => c * f x) = c * sum_over l f.
  Proof. induction l as [|x l IH]; simpl; rewrite ?IH; ring. Qed.

  Lemma sum_over_app l l' f : sum_over (l ++ l') f = sum_over l f + sum_over l' f.
  Proof. induction l; simpl; lra. Qed.
End Lists.

Lemma sum_over_map {X Y} (g : X -> Y) l f : sum_over (map g l) f = sum_over l (fun x => f (g x)).
Proof. induction l; simpl; congruence. Qed.

Lemma sum_over_flat_map {X Y} (g : X -> list Y) l f :
  sum_over (flat_map g l) f = sum_over l (fun x => sum_over (g x) f).
Proof. induction l; simpl; rewrite ?sum_over_app; congruence. Qed.

Lemma sum_over_seq n f : sum_over (seq 0 n) f = total n f.
Proof. induction n; [easy|]; rewrite seq_S, sum_over_app; simpl; lra. Qed.

Lemma total_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> total n f <= total n g.
Proof. intro H; rewrite <- !sum_over_seq; apply sum_over_le; intros i ?%in_seq; apply H; lia. Qed.

Lemma total_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> total n f = total n g.
Proof. intro H; apply Rle_antisym; apply total_le; intros; rewrite H by easy; lra. Qed.

Lemma total_plus n f g : total n (fun i => f i + g i) = total n f + total n g.
Proof. rewrite <- !sum_over_seq; apply sum_over_plus. Qed.

Lemma total_scale n c f : total n (fun i => c * f i) = c * total n f.
Proof. rewrite <- !sum_over_seq; apply sum_over_scale. Qed.

Lemma total_constant n c : total n (fun _ => c) = INR n * c.
Proof. induction n; [simpl | rewrite S_INR; cbn [total]]; lra. Qed.

Lemma total_zero n f : (forall i, (i < n)%nat -> f i = 0) -> total n f = 0.
Proof. intro H; rewrite (total_ext _ _ _ H), total_constant; ring. Qed.

Lemma total_single n j f :
  (j < n)%nat -> (forall i, (i < n)%nat -> i <> j -> f i = 0) -> total n f = f j.
Proof.
  induction n; [lia|]; intros J H; simpl; destruct (Nat.eq_dec j n) as [->|].
  - rewrite total_zero; [ring | intros; apply H; lia].
  - rewrite IHn, (H n); auto; [ring | lia].
Qed.

Lemma total_pick n j f : (j < n)%nat -> total n (fun i => one (i =? j) * f i) = f j.
Proof.
  intro; rewrite (total_single n j), ?Nat.eqb_refl; [simpl; ring | easy |].
  intros i _ ->%Nat.eqb_neq; simpl; ring.
Qed.

Lemma total_shift n f : total n (fun i => f (S i)) = total n f + f n - f O.
Proof. induction n; simpl; lra. Qed.

(* Events that exclude each other. *)
Lemma total_exclusive n (event : nat -> bool) :
  (forall i j, (i < n)%nat -> (j < n)%nat -> event i = true -> event j = true -> i = j) ->
  total n (fun i => one (event i)) <= 1.
Proof.
  induction n; simpl; intro H; [lra|]; destruct (event n) eqn:Last; simpl.
  - rewrite total_zero; [lra|]; intros i I; destruct (event i) eqn:E; [|easy].
    apply (H i n) in E; auto; lia.
  - rewrite Rplus_0_r; auto.
Qed.

Section Means.
  Variables (states actions : nat) (M : mdp) (s a : nat).
  Notation mean := (mean states M s a).

  Lemma mean_plus f g : mean (fun r t => f r t + g r t) = mean f + mean g.
  Proof.
    unfold statement.mean; rewrite <- total_plus; apply total_ext; intros.
    rewrite <- total_plus; apply total_ext; intros; ring.
  Qed.

  Hypotheses (Mdp : is_mdp states actions M) (State : (s < states)%nat) (Action : (a < actions)%nat).

  Lemma mean_constant c : mean (fun _ _ => c) = c.
  Proof.
    transitivity (c * mean (fun _ _ => 1)); [|rewrite (proj2 (Mdp s a State Action)); ring].
    unfold statement.mean; rewrite <- total_scale; apply total_ext; intros.
    rewrite <- total_scale; apply total_ext; intros; ring.
  Qed.

  Lemma mean_le f g :
    (forall r t, (t < states)%nat -> 0 < M s a r t -> f r t <= g r t) -> mean f <= mean g.
  Proof.
    intro H; apply total_le; intros r _; apply total_le; intros t ?.
    destruct (proj1 (Mdp s a State Action) r t) as [| <-]; [apply Rmult_le_compat_l; auto|]; lra.
  Qed.

  Lemma mean_ext f g :
    (forall r t, (t < states)%nat -> 0 < M s a r t -> f r t = g r t) -> mean f = mean g.
  Proof. intro H; apply Rle_antisym; apply mean_le; intros; rewrite H by easy; lra. Qed.
End Means.
