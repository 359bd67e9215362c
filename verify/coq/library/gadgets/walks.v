(** * Walks in a graph, the tree with B children to a node, and the numbering of states and arms *)

Require Import Lia Arith Bool List FinFun.
From JaoVerify Require Import hitting.
Open Scope nat_scope.

Section Walks.
  Variable edge : nat -> nat -> Prop.

  (* A walk of at most n edges. *)
  Inductive walk : nat -> nat -> nat -> Prop :=
    | arrived n j : walk n j j
    | by_edge n i j t : edge i j -> walk n j t -> walk (S n) i t.

  Lemma walk_longer n i j : walk n i j -> forall n', n <= n' -> walk n' i j.
  Proof. induction 1; intros [|n'] ?; try constructor; [lia | eapply by_edge; eauto with arith]. Qed.

  Lemma walk_on n n' i j t : walk n i j -> walk n' j t -> walk (n + n') i t.
  Proof. induction 1; intro; [eapply walk_longer; eauto; lia | eapply by_edge; eauto]. Qed.

  Lemma distances k most t : (forall i j, edge i j -> j < k) -> (forall j, j < k -> walk most j t) ->
    exists distance, forall j, j < k ->
      distance j <= most /\ (j <> t -> exists next, edge j next /\ distance next < distance j).
  Proof.
    intros Closed Near; destruct (least_steps k most (fun j n => walk n j t) Near) as [distance Least].
    exists distance; intros j J; destruct (Least j J) as [Walk Best]; split; [auto | intro].
    inversion Walk as [|n i next t' Edge Rest]; [easy|]; exists next; split; [easy|].
    apply Nat.lt_succ_r, Least; eauto.
  Qed.
End Walks.

Section Tree.
  Variable B : nat.

  Definition parent (j : nat) : nat := (j - 1) / B.

  (* The number of nodes in the first h levels. *)
  Fixpoint nodes (h : nat) : nat := match h with O => O | S above => 1 + B * nodes above end.

  (* The depth of the tree with k nodes. *)
  Fixpoint depth (k : nat) : nat :=
    match k with O => O | S j => if j <? nodes (S (depth j)) then depth j else S (depth j) end.

  Hypothesis Wide : 0 < B.

  Lemma nodes_grow h : nodes h < nodes (S h).
  Proof. simpl; nia. Qed.

  Lemma depth_spec k : k <= nodes (S (depth k)) /\ (0 < k -> nodes (depth k) < k).
  Proof.
    induction k as [|k IH]; [lia|]; cbn [depth]; pose proof (nodes_grow (S (depth k))).
    destruct (Nat.ltb_spec k (nodes (S (depth k)))); [destruct k; [simpl|]|]; lia.
  Qed.

  Lemma depth_positive k : 2 <= k -> 1 <= depth k.
  Proof. destruct (depth_spec k) as [H _]; destruct (depth k); simpl in H; lia. Qed.

  Lemma child_of_parent j : 0 < j -> exists b, b < B /\ j = parent j * B + 1 + b /\ parent j < j.
  Proof.
    exists ((j - 1) mod B); unfold parent.
    pose proof (Nat.div_mod (j - 1) B); pose proof (Nat.mod_upper_bound (j - 1) B); nia.
  Qed.

  Lemma by_levels k (P : nat -> nat -> Prop) : (forall h, P h 0) ->
    (forall h j, 0 < j < k -> P h (parent j) -> P (S h) j) -> forall j, j < k -> P (depth k) j.
  Proof.
    intros Root Step.
    enough (Level : forall h j, j < k -> j < nodes (S h) -> P h j)
      by (intros; apply Level; pose proof (depth_spec k); lia).
    induction h as [|h IH]; intros [|j] ? Level; auto; [simpl in Level; lia|].
    destruct (child_of_parent (S j)) as (b & ?); [lia|].
    change (S j < 1 + B * nodes (S h)) in Level; apply Step, IH; nia.
  Qed.

  Lemma walk_down (edge : nat -> nat -> Prop) k : (forall j, 0 < j < k -> edge (parent j) j) ->
    forall j, j < k -> walk edge (depth k) 0 j.
  Proof.
    intro; apply (by_levels k (fun h j => walk edge h 0 j)); [constructor|].
    intros h j ? Walk; rewrite <- Nat.add_1_r; eauto using walk_on, walk.
  Qed.

  Lemma walk_up (edge : nat -> nat -> Prop) k : (forall j, 0 < j < k -> edge j (parent j)) ->
    forall j, j < k -> walk edge (depth k) j 0.
  Proof. intro; apply (by_levels k (fun h j => walk edge h j 0)); eauto using walk. Qed.
End Tree.

(* The state at a position, in class 1 or 0. *)
Definition seat (j : nat) (high : bool) : nat := Nat.b2n high + 2 * j.

Lemma seat_of s : exists j c, s = seat j c.
Proof. exists (Nat.div2 s), (Nat.odd s); pose proof (Nat.div2_odd s); unfold seat; lia. Qed.

Lemma seat_position j c : Nat.div2 (seat j c) = j.
Proof. rewrite Nat.div2_div; apply Nat.add_b2n_double_div2. Qed.

Lemma seat_class j c : Nat.odd (seat j c) = c.
Proof. unfold seat; rewrite Nat.odd_add_mul_2; now destruct c. Qed.

Lemma seat_bounds j c : 2 * j <= seat j c <= 2 * j + 1.
Proof. unfold seat; destruct c; simpl; lia. Qed.

Lemma seat_equal j c j' c' : (seat j c =? seat j' c') = ((j =? j') && Bool.eqb c c')%bool.
Proof.
  destruct (Nat.eqb_spec j j'), c, c'; apply Nat.eqb_eq || apply Nat.eqb_neq; unfold seat; simpl; lia.
Qed.

Ltac seats := rewrite ?seat_position, ?seat_class in *.

Lemma numbered_apart {X} (f : nat -> X) number first n :
  (forall i, number (f i) = i) -> NoDup (map f (seq first n)).
Proof. intro H; apply Injective_map_NoDup, seq_NoDup; intros i j E; now rewrite <- (H i), E. Qed.

Lemma divided n B : 0 < B -> n = B * (n / B) + n mod B /\ n mod B < B.
Proof. split; [apply Nat.div_mod | apply Nat.mod_upper_bound]; lia. Qed.

(* Decides each comparison of numbers in the goal. *)
Ltac compare := repeat match goal with
  | |- context [?i <? ?j] => destruct (Nat.ltb_spec i j); try lia
  | |- context [?i =? ?j] => destruct (Nat.eqb_spec i j); try lia
  end.
