(** * What the words in the theorem mean

    These are the only definitions that the statement uses, besides the standard library's. *)

Require Import Reals Machin QArith Qround Qreals Lra Lia Bool String List FunctionalExtensionality.
Import ListNotations.
Set Warnings "-notation-overridden".
Unset Lia Cache.
Unset Nra Cache.
Open Scope R_scope.

Notation real := R (only parsing).

Definition floor (x : real) : real := IZR (Int_part x).
Definition ceil (x : real) : real := - floor (- x).
Definition integer (x : real) : Prop := x = floor x.
Definition log2 (x : real) : real := ln x / ln 2.

(* A repeated product if y is an integer, so 0^0 = 1; otherwise exp (y * ln x), and 0 at x = 0. *)
Definition power (x y : real) : real :=
  if Req_EM_T y (floor y) then powerRZ x (Int_part y) else if Rle_dec x 0 then 0 else Rpower x y.
Definition power_defined (x y : real) : Prop := (x >= 0 \/ integer y) /\ (y >= 0 \/ x <> 0).

Definition kl (p q : real) : real := p * ln (p / q) + (1 - p) * ln ((1 - p) / (1 - q)).
Definition kl_defined (p q : real) : Prop :=
  0 <= p <= 1 /\ 0 <= q <= 1 /\ (q > 0 \/ p = 0) /\ (q < 1 \/ p = 1).

Fixpoint fold (op : real -> real -> real) (start : real) (n : nat) (f : real -> real) : real :=
  match n with O => start | S k => op (fold op start k f) (f (INR k)) end.

(* Both run over the integers 0 <= j < n. *)
Definition sum (n : real) (f : real -> real) : real := fold Rplus 0 (Z.to_nat (Int_part n)) f.
Definition maximum (n : real) (f : real -> real) : real :=
  fold Rmax (f 0) (Z.to_nat (Int_part n)) f.
