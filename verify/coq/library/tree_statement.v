(* What form dsat says for the routes that use the tree of copies, in the terms of the statement. *)
Require Import Reals Arith.
From JaoVerify Require Import statement.
Open Scope R_scope.

(* Theorem 5 for D >= 12, on the tree, which has at most S states and at most A actions. *)
Definition tree_bound (c : R) : Prop :=
  forall (S A T start : nat) (D : R) (L : learner),
    let states := (2 * (S / 2))%nat in
    let actions := (2 * ((A - 1) / 2) + 1)%nat in
    (10 <= S)%nat -> (10 <= A)%nat ->
    D >= 12 -> D >= 20 * ln (INR S) / ln (INR A) -> INR T >= D * INR S * INR A ->
    is_learner actions L -> (start < states)%nat ->
    exists M, is_mdp states actions M /\ diameter_at_most states actions M D /\
      regret_at_least states actions M L T start (c * sqrt (D * INR S * INR A * INR T)).
