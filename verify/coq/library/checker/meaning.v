(** * What the words in the theorem mean

    These are the only definitions that the statement uses, besides the standard library's. *)

Require Import ZArith Reals.
Require Classical_Prop ClassicalDedekindReals.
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

(* For integers a and b, these run over the integers a <= k <= b. *)
Definition count (a b : real) : nat := Z.to_nat (Int_part (b - a + 1)).
Definition over op start (a b : real) (f : real -> real) : real :=
  fold op start (count a b) (fun j => f (a + j)).
Definition sum a b f := over Rplus 0 a b f.
Definition product a b f := over Rmult 1 a b f.
Definition maximum a b f := over Rmax (f a) a b f.
Definition minimum a b f := over Rmin (f a) a b f.

Lemma either (P : Prop) : {P} + {~ P}.
Proof.
  destruct (ClassicalDedekindReals.sig_not_dec P); [left; now apply Classical_Prop.NNPP | now right].
Qed.

(* The limit of the partial sums from a on, if they have one. *)
Definition partial_sums a f (n : nat) : real := sum a (a + INR n) f.
Definition converges a f : Prop := Cauchy_crit (partial_sums a f).
Definition series a f : real :=
  match either (converges a f) with left C => proj1_sig (R_complete _ C) | right _ => 0 end.
