(** * The rules, and why each is sound *)

Require Import Arith ZArith Reals Lra Bool String List FunctionalExtensionality.
From JaoVerify Require Import meaning numbers ranges terms general algebra signs scope calculus.
From JaoVerify Require Import elementary enclosure.
Import ListNotations.
Open Scope R_scope.

Record statement := Statement {
  integers : list term; hypotheses : list relation; claims : list relation }.

Definition premises s := map is_whole (integers s) ++ hypotheses s.

Inductive rule :=
  | Combine (products : list (term * list string))
  | Use (name : string) (part : nat) (values : list (term * term))
  | Rewrite (equations : list string) (label : string)
  | Instance (label : string) (indices : list term)
  | Needed (label : string)
  | Enclose (bits : Z) (box : list (term * term * term))
  | Unfold (t : term)
  | Swap (t : term)
  | Member (t position : term)
  | Cases (split : relation)
  | Each (fresh : nat)
  | Induction (on fresh : nat) (start : term)
  | Summation (fresh : nat) (low high : term) (terms : option term)
  | Monotone (function : term) (fresh : nat) (start finish : term) (slope : order).

(* A block works through a list of tasks. *)
Inductive task := Suppose (r : relation) | Prove (r : relation).

Definition book := list (string * statement).
Definition given (values : list (term * term)) x :=
  match find (fun entry => alike (fst entry) (Var x)) values with
  | Some entry => snd entry
  | None => Var x
  end.

Notation "'need' a ;; b" := (if a then b else None)
  (at level 200, a at level 100, b at level 200, only parsing).

(* These show for themselves that the claim is defined. *)
Definition defines_claim how :=
  match how with
  | Instance _ _ | Needed _ | Cases _ | Each _ | Induction _ _ _ => true
  | _ => false
  end.

Section Rules.
Variables (proved : book) (sc : scope) (claim : relation).

Definition follows r := sides_shown sc r && implies sc r claim.

Fixpoint facts_product (labels : list string) : option (term * signs) :=
  match labels with
  | [] => Some (one, allowed Greater)
  | label :: rest =>
      try_ r <- fact sc label;; try_ p <- facts_product rest;;
      Some (Bin Mul (gap r) (fst p), times (allowed (order_of r)) (snd p))
  end.

Fixpoint combination (products : list (term * list string)) : option (term * signs) :=
  match products with
  | [] => Some (zero, allowed Equal)
  | (multiplier, labels) :: rest =>
      need shown_defined sc multiplier;;
      try_ p <- facts_product labels;; try_ total <- combination rest;;
      let factor := if subset (snd p) (allowed Equal) then any else signs_in sc multiplier in
      Some (Bin Add (Bin Mul (fst p) multiplier) (fst total),
        plus (times (snd p) factor) (snd total))
  end.

Definition use name part values : option relation :=
  try_ s <- lookup name proved;; try_ r <- nth_error (claims s) (pred part);;
  let instance := substitute (given values) in
  need forallb (fun entry => shown_defined sc (snd entry)) values;;
  need forallb (fun t => shown_defined sc (instance t) && whole sc (instance t)) (integers s);;
  need forallb (fun h => established sc (both instance h)) (hypotheses s);;
  Some (both instance r).

Fixpoint rewrite_by (equations : list string) (r s : relation) : bool :=
  match equations with
  | [] => sides_shown sc r && sides_shown sc s && implies sc r s
  | label :: rest =>
      match fact sc label with
      | Some (Rel old Equal new) =>
        rewrite_by rest (both (replace old new) r) (both (replace old new) s)
      | _ => false
      end
  end.

Fixpoint ranges (box : list (term * term * term)) : option (list (term * interval)) :=
  match box with
  | [] => Some []
  | (t, low, high) :: rest =>
      need established sc (Rel low AtMost t);; need established sc (Rel t AtMost high);;
      try_ l <- as_constant (form_of sc low);; try_ h <- as_constant (form_of sc high);;
      try_ others <- ranges rest;; Some ((t, (l, h)) :: others)
  end.

Fixpoint instance r (indices : list term) : option relation :=
  match indices with
  | [] => Some r
  | p :: rest =>
      try_ q <- general r;; let opened := guarded (body_at p (snd q)) in
      need shown_defined sc p;; need implb (fst q) (whole sc p);;
      need forallb (established sc) (fst opened);; instance (snd opened) rest
  end.

Definition unfold t : option relation :=
  need shown_defined sc t;;
  match t with
  | Big Sum i a b c =>
      if evident sc (Rel b Less a) then Some (Rel t Equal zero) else
      need at_most evident sc a b;;
      Some (Rel t Equal (Bin Add (Big Sum i a (minus b one) c) (body_at b c)))
  | Quad (If o) a b c d =>
      if evident sc (Rel a o b) then Some (Rel t Equal c) else
      need evident sc (negated (Rel a o b));; Some (Rel t Equal d)
  | _ => None
  end.

Definition swap t : option relation :=
  match t with
  | Big Sum i a b (Big Sum j c d body) =>
      if occurs 0 c || occurs 0 d then None else
      let exchange := push 1%nat (push O (fun k => S (S k))) in
      Some (Rel t Equal (Big Sum j (rename pred c) (rename pred d)
        (Big Sum i (rename S a) (rename S b) (rename exchange body))))
  | _ => None
  end.

Definition member t p : option relation :=
  need shown_defined sc t;; need shown_defined sc p;; need whole sc p;;
  match t with
  | Big ((Maximum | Minimum) as op) _ a b c =>
      need evident sc (Rel a AtMost p);; need at_most evident sc p b;;
      Some (Rel (body_at p c) match op with Maximum => AtMost | _ => AtLeast end t)
  | _ => None
  end.

Definition generalising x : option (list task) :=
  try_ q <- general claim;; let opened := guarded (body_at (Var x) (snd q)) in
  need unused x sc;; need negb (occurs (S x) (snd q));;
  need forallb (sides_shown (assume_all sc (sorted (fst q) x))) (fst opened);;
  Some (map Suppose (sorted (fst q) x) ++ map Suppose (fst opened) ++ [Prove (snd opened)]).

Definition monotone f x a b slope : option (list task) :=
  try_ d <- derivative x f;;
  let ends := match slope with Less | Greater | Unequal => Less | _ => AtMost end in
  need unused x sc;; need negb (mentions x (Rel a ends b));; need established sc (Rel a ends b);;
  need follows (Rel (put x b f) slope (put x a f));;
  Some [Suppose (Rel a AtMost (Var x)); Suppose (Rel (Var x) AtMost b); Prove (Rel f Equal f);
        Suppose (Rel a Less (Var x)); Suppose (Rel (Var x) Less b); Prove (Rel d slope zero)].

Definition counts a b n :=
  established sc (Rel n AtLeast zero) && identical sc n (Bin Add (minus b a) one).

Definition summation x a b terms : option (list task) :=
  need unused x sc;; need negb (mentions x claim);; need negb (mentions x (Rel a AtMost b));;
  need sides_shown sc (Rel a AtMost b);; need whole sc a;; need whole sc b;;
  need match order_of claim with
       | Less | Greater => at_most evident sc a b | Unequal => false | _ => true
       end;;
  need match terms with Some n => counts a b n | None => true end;;
  try_ l <- summand x a b terms (lhs claim);; try_ r <- summand x a b terms (rhs claim);;
  Some (map Suppose (is_whole (Var x) :: in_range (Var x) a b)
    ++ [Prove (Rel l (order_of claim) r)]).

Definition induction on x start : option (list task * list task) :=
  let at_ t := both (put on t) claim in
  let next := Bin Add (Var x) one in
  need unused x sc;; need negb (mentions x claim);;
  need negb (mentions x (Rel (Var on) AtLeast start));;
  need whole sc (Var on);; need whole sc start;; need established sc (Rel (Var on) AtLeast start);;
  Some ([Prove (at_ start)],
    [Suppose (is_whole (Var x)); Suppose (Rel (Var x) AtLeast start); Suppose (at_ (Var x));
     Suppose (Rel next AtMost (Var on)); Prove (at_ next)]).

Definition same_relation r s :=
  alike (lhs r) (lhs s) && alike (rhs r) (rhs s) &&
  match order_of r, order_of s with
  | Less, Less | AtMost, AtMost | Equal, Equal
  | AtLeast, AtLeast | Greater, Greater | Unequal, Unequal => true
  | _, _ => false
  end.

(* If the rule applies, the tasks that it leaves to the line's two blocks. *)
Definition apply_rule (how : rule) : option (list task * list task) :=
  let done := Some ([], []) in
  let from result := try_ r <- result;; need follows r;; done in
  match how with
  | Combine products =>
      try_ total <- combination products;;
      need subset (snd total) (allowed (order_of claim));;
        need identical sc (fst total) (gap claim);; done
  | Use name part values => from (use name part values)
  | Rewrite equations label => try_ r <- fact sc label;; need rewrite_by equations r claim;; done
  | Instance label indices =>
      try_ r <- fact sc label;; try_ s <- instance r indices;;
        need sides_shown (assume "#" s sc) claim;; need implies sc s claim;; done
  | Needed label =>
      try_ r <- fact sc label;;
        need existsb (same_relation claim) (needs (lhs r) ++ needs (rhs r));; done
  | Enclose bits box =>
      try_ table <- ranges box;;
      need subset (enclosed_signs bits table (gap claim)) (allowed (order_of claim));; done
  | Unfold t => from (unfold t)
  | Swap t => from (swap t)
  | Member t position => from (member t position)
  | Cases r => need sides_shown sc r;;
    Some ([Suppose r; Prove claim], [Suppose (negated r); Prove claim])
  | Each x => try_ tasks <- generalising x;; Some (tasks, [])
  | Induction on x start => induction on x start
  | Summation x a b terms => try_ tasks <- summation x a b terms;; Some (tasks, [])
  | Monotone f x a b slope => try_ tasks <- monotone f x a b slope;; Some (tasks, [])
  end.
End Rules.

Lemma same_relation_eq r s : same_relation r s = true -> r = s.
Proof.
  destruct r, s; unfold same_relation; simpl; intro; branches; f_equal; now apply alike_eq.
Qed.

Section Soundness.
Context {M : model}.

Fixpoint all (list : list Prop) := match list with [] => True | P :: rest => P /\ all rest end.

Lemma all_Forall {A} (P : A -> Prop) l : all (map P l) <-> Forall P l.
Proof. induction l; simpl; [easy | rewrite Forall_cons_iff; tauto]. Qed.

Definition meets e s := all (map (holds e) (premises s)).
(* A rule that uses a statement shows for itself that the claim is defined. *)
Definition usable s := forall e, meets e s -> all (map (true_at e) (claims s)).
Definition book_ok (proved : book) := Forall (fun entry => usable (snd entry)) proved.

Fixpoint achieved e tasks :=
  match tasks with
  | [] => True
  | Suppose r :: rest => holds e r -> achieved e rest
  | Prove r :: rest => holds e r /\ achieved e rest
  end.

Lemma achieved_supposing e rs tasks :
  achieved e (map Suppose rs ++ tasks) -> Forall (holds e) rs -> achieved e tasks.
Proof. intros A F; induction F; simpl in *; auto. Qed.

Variables (e : nat -> R) (sc : scope).
Hypothesis V : valid e sc.

Definition always tasks := forall e', valid e' sc -> achieved e' tasks.

Lemma follows_ok claim r :
  sides_defined e claim -> follows sc claim r = true -> true_at e r -> true_at e claim.
Proof. intros ? []%andb_prop ?; eapply implies_ok; eauto; split; eauto using sides_shown_ok. Qed.

Definition signed (p : term * signs) := defined e (fst p) /\ has (snd p) (value e (fst p)).

Lemma facts_product_ok labels : forall p, facts_product sc labels = Some p -> signed p.
Proof.
  induction labels as [|label rest IH]; cbn [facts_product]; intros p ?; branches.
  - split; [easy | apply has_positive, Rlt_0_1].
  - destruct (IH _ eq_refl), (fact_ok _ _ _ _ V Heqo) as [?%gap_defined ?%has_gap].
    split; [easy | now apply has_times].
Qed.

Lemma combination_ok products : forall p, combination sc products = Some p -> signed p.
Proof.
  induction products as [|[t labels] rest IH]; cbn [combination]; intros p ?; branches.
  - split; [easy | now right; left].
  - destruct (IH _ eq_refl), (facts_product_ok _ _ Heqo); apply (shown_defined_ok e) in Heqb; auto.
    split; [easy|]; apply has_plus; auto; apply has_times; auto.
    destruct subset; auto using has_any, signs_ok.
Qed.

Lemma given_agrees values t : Forall (fun entry => defined e (snd entry)) values ->
  agree e (substitute (given values) t) (fun x => value e (given values x)) t.
Proof.
  rewrite Forall_forall; intro D; apply agree_substitute; split; [easy|]; split; [easy|].
  unfold given; destruct find eqn:F; [|easy]; apply find_some in F as []; auto.
Qed.

Lemma use_ok proved name part values r :
  book_ok proved -> use proved sc name part values = Some r -> true_at e r.
Proof.
  unfold use; intros B ?; branches; set (e' x := value e (given values x)).
  assert (A : forall t, agree e (substitute (given values) t) e' t).
  { intro; eapply given_agrees, forallb_Forall; eauto using shown_defined_ok. }
  assert (T : true_at e' r0).
  { apply nth_error_In in Heqo0; revert r0 Heqo0; apply Forall_forall, all_Forall.
    apply (lookup_ok _ _ _ _ B Heqo), all_Forall, Forall_app; split; [apply Forall_map|];
      (eapply forallb_Forall; [eassumption|]); cbv beta; intros; apply (holds_both _ _ _ _ A).
    - unpack; apply (shown_defined_ok e) in H; auto; split; [easy | eapply whole_ok; eauto].
    - eauto using established_ok. }
  unfold true_at; simpl; now rewrite !(proj1 (A _)).
Qed.

Lemma rewrite_by_ok equations :
  forall r s, rewrite_by sc equations r s = true -> true_at e r -> true_at e s.
Proof.
  induction equations as [|label rest IH]; cbn [rewrite_by]; intros r s E T; branches.
  - eapply implies_ok; eauto using sides_shown_ok; split; eauto using sides_shown_ok.
  - apply (fact_ok e) in Heqo as [_ Q]; auto; apply IH in E; revert E || revert T;
      unfold true_at; simpl; now rewrite !value_replace.
Qed.

Lemma ranges_ok box : forall table, ranges sc box = Some table -> box_ok e table.
Proof.
  induction box as [|[[t low] high] rest IH]; cbn [ranges]; intros table ?; branches; constructor.
  - apply (established_ok e) in Heqb as [[] L], Heqb0 as [[] H']; auto; unfold within;
      cbn [fst snd].
    apply (as_constant_ok e _ (value e low)) in Heqo as <-; auto using form_of_ok.
    apply (as_constant_ok e _ (value e high)) in Heqo0 as <-; auto using form_of_ok.
  - now apply IH.
Qed.

Lemma instance_ok indices : forall r s, holds e r -> instance sc r indices = Some s -> holds e s.
Proof.
  induction indices as [|p rest IH]; cbn [instance]; intros r s H E; [now unpack|].
  destruct general as [[w body]|] eqn:G; [cbn [fst snd] in E; branches | easy].
  eapply IH, E; apply (general_at e r w); eauto using shown_defined_ok.
  - intros ->; eauto using whole_ok.
  - eapply forallb_Forall; [eassumption|]; intros g []%(established_ok e); auto.
Qed.

Lemma unfold_ok t r : unfold sc t = Some r -> true_at e r.
Proof.
  unfold unfold; destruct shown_defined eqn:D; [apply (shown_defined_ok e) in D; auto | easy].
  intro; branches; destruct D as (A & B & W & _);
    try match goal with E : evident _ _ = true |- _ => apply (evident_ok e) in E; try easy end;
    unfold true_at; cbn [lhs rhs order_of ordered value apply2 apply4 apply_big].
  - now destruct either.
  - apply negated_ok in Heqb0; now destruct either.
  - now apply sum_empty.
  - destruct W; rewrite value_body; apply sum_last; eauto using at_most_ok, evident_ok.
Qed.

Lemma swap_ok t r : swap t = Some r -> true_at e r.
Proof.
  destruct t as [| | | | | |[] i a b [| | | | | |[] j c d body]]; try easy; cbn [swap].
  destruct (_ || _) eqn:Free; [easy|]; apply orb_false_elim in Free as []; intro; unpack.
  assert (Inner : forall m v, occurs 0 m = false -> value (push v e) m = value e (rename pred m)).
  { intros; symmetry; apply agree_rename; intros [|k] ?; [congruence | easy]. }
  unfold true_at; cbn [lhs rhs order_of ordered value apply_big].
  transitivity (sum (value e a) (value e b) (fun u => sum (value e (rename pred c))
    (value e (rename pred d)) (fun v => value (push v (push u e)) body))).
  - f_equal; extensionality u; now rewrite (Inner c), (Inner d).
  - rewrite sum_swap; f_equal; extensionality v; symmetry; f_equal; [| |extensionality u];
      apply agree_rename; now intros [|[|]].
Qed.

Lemma member_ok t p r : member sc t p = Some r -> true_at e r.
Proof.
  unfold member; destruct (shown_defined sc t) eqn:T, (shown_defined sc p) eqn:P, (whole sc p) eqn:W;
    try easy.
  apply (shown_defined_ok e) in T, P; auto; apply (whole_ok e) in W; auto.
  intro; branches; destruct T as (? & ? & (? & ? & _) & _); unfold true_at;
    cbn [lhs rhs order_of ordered value apply_big]; rewrite value_body;
    (apply (maximum_member _ _ (fun j => value (push j e) t3)); eauto using at_most_ok, evident_ok);
    now apply (evident_ok e _ _ V Heqb).
Qed.

Lemma generalising_ok claim x tasks : generalising sc claim x = Some tasks -> always tasks -> holds e claim.
Proof.
  unfold generalising; destruct general as [[w body]|] eqn:G; [cbn [fst snd] | easy].
  intros ? A; branches; apply negb_true_iff in Heqb0; apply (general_ok e _ _ _ G); intros j W.
  apply (holds_above_zero _ _ _ _ (agree_fresh_body e x j body Heqb0)).
  pose proof (sorted_ok e sc x w j V Heqb W) as Declared; apply guarded_ok.
  - eapply forallb_Forall; eauto using sides_shown_ok.
  - intro Guards; eapply (achieved_supposing _ _ [Prove _]), Guards.
    apply (achieved_supposing _ _ _ (A _ (unused_ok _ _ _ j V Heqb))).
    destruct w; constructor; auto; apply (Forall_inv (proj1 Declared)).
Qed.

Lemma monotone_ok claim f x a b slope tasks : sides_defined e claim ->
  monotone sc claim f x a b slope = Some tasks -> always tasks -> true_at e claim.
Proof.
  unfold monotone; intros D ? A; destruct derivative as [d|] eqn:Der; [|easy].
  set (ends := match slope with Less => _ | _ => _ end) in *; branches.
  apply (established_ok e) in Heqb2 as [[Da Db] Ends]; auto; eapply follows_ok; eauto.
  apply negb_true_iff, orb_false_elim in Heqb1 as [Fa Fb]; unfold true_at in *;
    cbn [lhs rhs order_of] in *.
  rewrite (proj1 (agree_put e x a f Da)), (proj1 (agree_put e x b f Db)).
  assert (B : forall v, value e a <= v <= value e b -> defined (update e x v) f /\
    (value e a < v < value e b -> defined (update e x v) d /\
      ordered slope (value (update e x v) d) 0)).
  { intros v ?; specialize (A _ (unused_ok _ _ _ v V Heqb0)).
    destruct (agree_fresh e x v a Fa) as [Va ?], (agree_fresh e x v b Fb) as [Vb ?].
    unfold achieved, holds, sides_defined, true_at in A; cbn - [update] in A.
    rewrite update_same, Va, Vb in A; tauto. }
  destruct (Rlt_dec (value e a) (value e b)) as [L|].
  - destruct (mean_value e x f d _ _ Der L) as (c & C & Q); try (intros; apply B; lra).
    destruct (B c) as [_ [_ O]]; try lra; destruct slope; simpl in *; nra.
  - replace (value e b) with (value e a) in * by (destruct slope; simpl in Ends; lra).
    destruct slope; simpl in *; lra.
Qed.

Lemma summation_ok claim x a b terms tasks :
  summation sc claim x a b terms = Some tasks -> always tasks -> true_at e claim.
Proof.
  unfold summation; intros H A.
  set (allows := match order_of claim with Less => _ | _ => _ end) in H.
  set (counted := match terms with Some _ => _ | _ => _ end) in H.
  destruct allows eqn:O, counted eqn:C; branches; apply negb_true_iff in Heqb1, Heqb2.
  apply orb_false_elim in Heqb1 as [Fl Fr], Heqb2 as [Fa Fb].
  apply (sides_shown_ok e) in Heqb3 as [Da Db]; auto; apply (whole_ok e) in Heqb4, Heqb5; auto.
  cbn [lhs rhs] in *.
  assert (Count : forall n, terms = Some n -> value e n = sum (value e a) (value e b) (fun _ => 1)).
  { intros n ->; apply andb_prop in C as [[[Dn _] N]%(established_ok e) Same]; auto.
    apply (identical_ok e) in Same; try easy; unfold true_at in N; cbn in N, Same.
    rewrite sum_constant; auto; lra. }
  unfold true_at; rewrite (summand_ok e x a b _ _ Count _ Fl Heqo),
    (summand_ok e x a b _ _ Count _ Fr Heqo0).
  assert (Terms : each j from value e a to value e b,
    ordered (order_of claim) (value (update e x j) t) (value (update e x j) t0)).
  { intros j ? ? ?; apply (achieved_supposing _ _ _ (A _ (unused_ok _ _ _ j V Heqb0))).
    constructor; [apply (Forall_inv (proj1 (sorted_ok e sc x true j V Heqb0 (fun _ => H)))) |
      now apply fresh_in_range]. }
  subst allows; destruct (order_of claim); try easy;
    [apply sum_lt | apply sum_le | apply over_equal | apply Rle_ge, sum_le | apply sum_lt];
    eauto using at_most_ok, evident_ok; intros; apply Rge_le; now apply Terms.
Qed.

Lemma induction_ok claim on x start base step :
  induction sc claim on x start = Some (base, step) -> always base -> always step -> holds e claim.
Proof.
  unfold induction; intros H Base Step; branches; injection H as <- <-.
  apply negb_true_iff in Heqb0, Heqb1; apply orb_false_elim in Heqb1 as [Other Free].
  apply (whole_ok e) in Heqb2, Heqb3; auto; apply (established_ok e) in Heqb4 as [[_ D] From]; auto.
  cbn [lhs rhs occurs value] in *; set (first := value e start) in *.
  enough (P : forall n, first + INR n <= e on -> holds (update e on (first + INR n)) claim).
  { destruct (integer_from first (e on)) as [n N]; auto; [now apply Rge_le|].
    specialize (P n); rewrite <- N, update_own in P; apply P; lra. }
  assert (At : forall v t, defined (update e x v) t ->
    holds (update e x v) (both (put on t) claim) <->
      holds (update e on (value (update e x v) t)) claim).
  { intros v t Dt; rewrite (holds_both _ _ _ _ (fun s => agree_put _ on t s Dt)).
    generalize (value (update e x v) t); intro w.
    rewrite <- (holds_fresh _ x 0 _ Heqb0), <- (holds_fresh (update e on w) x 0 _ Heqb0).
    replace (update (update (update e x v) on w) x 0) with (update (update e on w) x 0); [easy|].
    extensionality k; unfold update; now destruct (k =? x)%nat. }
  induction n; intro Below.
  - rewrite Rplus_0_r; apply (holds_both _ _ _ _ (fun s => agree_put e on start s D)), Base, V.
  - rewrite S_INR, <- Rplus_assoc in *; pose proof (pos_INR n); set (v := first + INR n) in *.
    pose proof (At v (Var x) I) as Now; pose proof (At v (Bin Add (Var x) one) ltac:(easy)) as Next.
    cbn - [update put holds] in Now, Next; rewrite update_same in *; apply Next.
    destruct (agree_fresh e x v start Free) as [Start ?]; fold first in Start.
    apply (Step _ (unused_ok _ _ _ v V Heqb)); [| | apply Now, IHn; lra |];
      (split; [split; simpl; tauto|]); unfold true_at; cbn - [update]; rewrite update_same.
    + apply integer_plus; auto.
    + rewrite Start; unfold v; lra.
    + unfold update; now rewrite Other.
Qed.

Lemma apply_rule_ok proved claim how first second : book_ok proved ->
  (defines_claim how = false -> sides_defined e claim) ->
  apply_rule proved sc claim how = Some (first, second) -> always first -> always second ->
    holds e claim.
Proof.
  intros B D H First Second; destruct how; cbn [apply_rule] in H; branches;
    try injection H as <- <-; try (specialize (D eq_refl); split; [exact D|]);
    eauto using generalising_ok, induction_ok, summation_ok, monotone_ok;
    try (eapply follows_ok; [assumption | eassumption |]; eauto using use_ok, unfold_ok, swap_ok,
      member_ok).
  - destruct (combination_ok _ _ Heqo); eapply has_gap, has_subset; eauto.
    erewrite <- (identical_ok e sc (fst p) (gap claim)); auto using gap_defined.
  - eapply rewrite_by_ok; eauto; eapply fact_ok; eauto.
  - assert (holds e r0) by eauto using instance_ok, fact_ok.
    assert (sides_defined e claim) by eauto using sides_shown_ok, assume_ok.
    split; eauto using implies_ok.
  - apply existsb_exists in Heqb as (s & In & <-%same_relation_eq).
    destruct (fact_ok _ _ _ _ V Heqo) as [[L%needs_ok R%needs_ok] _].
    eapply Forall_forall; [|exact In]; now apply Forall_app.
  - eapply has_gap, has_subset; eauto using enclosed_signs_ok, ranges_ok.
  - apply (sides_shown_ok e) in Heqb; auto.
    destruct (either (true_at e split)) as [|N%negated_ok]; [now apply (First e V)|].
    now apply (Second e V).
Qed.
End Soundness.
