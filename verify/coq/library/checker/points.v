(** * The example: a point that meets the hypotheses *)

Require Import ZArith Reals QArith Qround Lra Lia Bool String List.
From JaoVerify Require Import meaning numbers ranges terms general signs scope calculus elementary.
From JaoVerify Require Import enclosure rules checker sequences.
Import ListNotations.
Open Scope R_scope.

Definition bounds := list (term * term * term).

(* At a point, or on a small box, interval arithmetic helps the sign tables. *)
Definition evaluated (box : bounds) sc r :=
  let at_ table bits := subset (meet (enclosed_signs bits table (gap r)) (signs_in sc (gap r)))
    (allowed (order_of r)) in
  evident sc r or_else
    (if (try_ table <- ranges sc box;; find (at_ table) [64; 512; 4096]%Z) then true else false).

Definition near box sc t : option interval :=
  try_ table <- ranges sc box;; enclose_within 552 table (height t) t.

Definition integers_between a z := map (nth_index a) (seq 0 (Z.to_nat (z - a + 1))).

Definition indices_of box sc t : option (list term) :=
  match t with
  | Big (Sum | Product | Maximum | Minimum) _ a b _ =>
      try_ first <- single (near box sc a);; try_ last <- single (near box sc b);;
      Some (integers_between first last)
  | Big Iterate _ a b c =>
      try_ last <- single (near box sc b);;
      Some (map (fun n => iterated n c a) (seq 0 (Z.to_nat (last - 1 + 1))))
  | _ => None
  end.

Definition has_value box sc t := defined_within (evaluated box) (indices_of box) (height t) sc t.
Definition confirmed box sc r :=
  has_value box sc (lhs r) && has_value box sc (rhs r) && evaluated box sc r.

(* Bounds on the index, if the guards give both. *)
Definition ends_of (guards : list relation) : option (term * term) :=
  match guards with
  | [Rel a (Less | AtMost) (Var 0); Rel (Var 0) (Less | AtMost) b]
  | [Rel b (Greater | AtLeast) (Var 0); Rel (Var 0) (Greater | AtLeast) a] => Some (a, b)
  | _ => None
  end.

(* A general relation over a finite range may be confirmed at each index. *)
Fixpoint met box sc (depth : nat) r : bool :=
  confirmed box sc r or_else
  match depth, general r with
  | S depth, Some (true, body) =>
      let valued g := has_value box sc (lhs g) && has_value box sc (rhs g) in
      let met_at p := let opened := guarded (body_at p body) in
        forallb valued (fst opened) &&
        (existsb (fun g => evaluated box sc (negated g)) (fst opened)
         or_else met box sc depth (snd opened)) in
      match ends_of (fst (guarded body)) with
      | Some (a, b) =>
          negb (occurs 0 a) && negb (occurs 0 b) && valued (Rel (rename pred a) AtMost (rename pred b))
          && match near box sc (rename pred a), near box sc (rename pred b) with
             | Some i, Some j => forallb met_at (integers_between (Qfloor (fst i)) (Qfloor (snd j)))
             | _, _ => false
             end
      | None => false
      end
  | _, _ => false
  end.

(* The same function of x, in the operations that [derivative] knows to be continuous. *)
Fixpoint elementary x t :=
  let size a := Un Sqrt (Bin Pow a (Num 2)) in
  let half p q := Bin Mul p (Un Log (Bin Div p q)) in
  if occurs x t then
    match t with
    | Un op a =>
        let a := elementary x a in
        match op with Log2 => Bin Div (Un Log a) (Un Log (Num 2)) | Abs => size a | _ => Un op a end
    | Bin op a b =>
        let a := elementary x a in let b := elementary x b in
        match op with
        | Min => Bin Div (minus (Bin Add a b) (size (minus a b))) (Num 2)
        | Max => Bin Div (Bin Add (Bin Add a b) (size (minus a b))) (Num 2)
        | Kl => Bin Add (half a b) (half (minus one a) (minus one b))
        | Pow => if fixed b then Bin Pow a b else Un Exp (Bin Mul b (Un Log a))
        | _ => Bin op a b
        end
    | _ => t
    end
  else t.

(* The variable [unknown] lies between two numbers, where the two sides are equal. *)
Record root := Root { unknown : nat; from : term; upto : term; side : term; other_side : term }.

Definition between_ends x a b sc :=
  assume "#" (Rel a AtMost (Var x)) (assume "#" (Rel (Var x) AtMost b) sc).

Definition has_root box sc '(Root x a b l r) :=
  let f := minus l r in
  let throughout := has_value ((Var x, a, b) :: box) (between_ends x a b sc) in
  unused x sc && negb (mentions x (Rel a AtMost b)) && established sc (Rel a AtMost b)
  && confirmed box sc (Rel (Bin Mul (put x a f) (put x b f)) AtMost zero)
  && throughout f && throughout (elementary x f)
  && if derivative x (elementary x f) then true else false.

Fixpoint meets_after (roots : list root) box sc (wanted : bounds -> scope -> bool) :=
  match roots with
  | [] => wanted box sc
  | Root x a b l r :: rest =>
      has_root box sc (Root x a b l r) &&
      meets_after rest ((Var x, a, b) :: box)
        (assume "#" (Rel l Equal r) (between_ends x a b sc)) wanted
  end.

Definition example_fault largest (constants : list statement) roots point table s :=
  let wanted box sc := forallb (fun entry => has_value box sc (snd entry)) point
    && forallb (fun h => met box sc (height (lhs h)) h) (premises (specialised point table s)) in
  if forallb (fun c => match premises c with [] => true | _ => false end) constants
     && meets_after roots [] (assume_all (opening largest) (flat_map claims constants)) wanted
  then None else Some "(the example)"%string.

Section Points.
Context {M : model}.

Lemma evaluated_ok box : sound (evaluated box).
Proof.
  intros e sc r V H D; unfold evaluated in H; destruct evident eqn:E;
    [now apply (evident_ok e sc)|].
  destruct ranges eqn:B; [|easy]; destruct find eqn:F; [|easy]; apply find_some in F as [_ F].
  apply has_gap, (has_subset _ _ _ F), has_meet.
  - eapply enclosed_signs_ok, ranges_ok; eauto.
  - auto using signs_ok, gap_defined.
Qed.

Lemma near_ok box e sc : valid e sc -> encloses e (near box sc).
Proof. unfold near; intros V t i ?; branches; eapply enclose_within_ok; eauto using ranges_ok. Qed.

Lemma integers_between_ok e a z j : integer j -> IZR a <= j < IZR z + 1 ->
  exists p, In p (integers_between a z) /\ value e p = j.
Proof.
  rewrite <- plus_IZR; intros [k ->]%integer_is [?%le_IZR ?%lt_IZR].
  exists (nth_index a (Z.to_nat (k - a))); split; [apply in_map, in_seq; lia | cbn; f_equal; lia].
Qed.

Lemma indices_of_ok box : lists_all (indices_of box).
Proof.
  intros e sc op i a b c indices j V; pose proof (single_ok e _ (near_ok box e sc V)) as Exact.
  cbn [indices_of]; intro; branches;
    repeat match goal with E : single _ = _ |- _ => apply Exact in E; rewrite E end.
  1-4: intros []; apply integers_between_ok; auto; lra.
  cbn [reaches]; rewrite count_IZR; intros (n & ? & ->); exists (iterated n c a).
  split; [apply (in_map (fun n => iterated n c a)), in_seq; lia | apply iterated_value].
Qed.

Lemma has_value_ok box e sc t : valid e sc -> has_value box sc t = true -> defined e t.
Proof. intro; apply defined_within_ok; auto using evaluated_ok, indices_of_ok. Qed.

Lemma confirmed_ok box e sc r : valid e sc -> confirmed box sc r = true -> holds e r.
Proof.
  intros V [[L R]%andb_prop T]%andb_prop.
  assert (sides_defined e r) by (split; eauto using has_value_ok).
  split; [|eapply evaluated_ok]; eauto.
Qed.

Lemma ends_of_ok e guards a b : ends_of guards = Some (a, b) -> defined e a -> defined e b ->
  Forall (sides_defined e) guards /\ (Forall (holds e) guards -> value e a <= e O <= value e b).
Proof.
  unfold ends_of; intros; branches; injection H as <- <-; (split; [now repeat apply Forall_cons|]);
    rewrite !Forall_cons_iff; unfold holds, true_at; simpl; intro; unpack; lra.
Qed.

Lemma met_ok box e sc depth : valid e sc -> forall r, met box sc depth r = true -> holds e r.
Proof.
  intro V; induction depth as [|depth IH]; intro r; cbn [met];
    (destruct confirmed eqn:C; [eauto using confirmed_ok | clear C]); [easy|].
  destruct general as [[[] body]|] eqn:G; try easy; destruct ends_of as [[a b]|] eqn:Ends; [|easy].
  rewrite !andb_true_iff, !negb_true_iff; cbn [lhs rhs].
  intros [[[Fa Fb] [Da%(has_value_ok _ e) Db%(has_value_ok _ e)]] H]; auto.
  destruct (near box sc (rename pred a)) as [i|] eqn:A, (near box sc (rename pred b)) as [k|] eqn:B;
    try easy.
  apply (near_ok box e sc V) in A, B; apply (general_ok e _ _ _ G); intros j J.
  assert (Out : forall t, occurs 0 t = false -> agree e (rename pred t) (push j e) t).
  { intros; apply agree_rename; intros [|] ?; [congruence | easy]. }
  destruct (Out a Fa) as [Va ?], (Out b Fb) as [Vb ?]; rewrite Va in A; rewrite Vb in B.
  destruct (ends_of_ok (push j e) _ _ _ Ends) as [Sides Between]; try tauto.
  destruct (either (Forall (holds (push j e)) (fst (guarded body)))) as [Inside%Between|];
    [|now apply guarded_ok].
  destruct (integers_between_ok e (Qfloor (fst i)) (Qfloor (snd k)) j) as (p & In & <-); auto.
  { pose proof (Qfloor_real (fst i)); pose proof (Qfloor_real (snd k)).
    unfold within in *; simpl in Inside; lra. }
  assert (P : defined e p) by (now apply in_map_iff in In as (? & <- & _)).
  rewrite forallb_forall in H; specialize (H _ In); apply andb_prop in H as [Valued H].
  apply (holds_above_zero _ _ _ _ (agree_body e p body P)), guarded_ok.
  - eapply forallb_Forall; [exact Valued|]; intros ? []%andb_prop; split; eauto using has_value_ok.
  - intro Guards; destruct existsb eqn:Fails in H; auto.
    apply existsb_exists in Fails as (g & Among & N); destruct (proj1 (Forall_forall _ _) Guards _ Among).
    now apply (evaluated_ok box e), negated_ok in N.
Qed.

Lemma elementary_ok e x t : defined e (elementary x t) -> value e (elementary x t) = value e t.
Proof.
  assert (Size : forall v, sqrt (power v 2) = Rabs v).
  { intro; rewrite power_IZR, <- sqrt_Rsqr_abs; f_equal; unfold Rsqr; simpl; ring. }
  induction t as [| | |op a IHa|op a IHa b IHb| |]; cbn [elementary]; destruct (occurs x _); auto.
  - destruct op; cbn; intro; rewrite IHa, ?Size by tauto; auto.
  - destruct op; [| | | | destruct (fixed _) | ..]; cbn; intro D;
      rewrite IHa, IHb, ?Size by tauto; auto.
    + symmetry; apply power_positive; rewrite <- IHa; tauto.
    + unfold Rabs; destruct Rcase_abs; unclamp.
    + unfold Rabs; destruct Rcase_abs; unclamp.
Qed.

(* The intermediate value theorem. *)
Lemma has_root_ok box e sc x a b l r : valid e sc -> has_root box sc (Root x a b l r) = true ->
  exists v, valid (update e x v) (assume "#" (Rel l Equal r) (between_ends x a b sc)).
Proof.
  unfold has_root; set (f := minus l r); rewrite !andb_true_iff, negb_true_iff.
  intros V ((((((U & [Fa Fb]%orb_false_elim) & Order) & Ends) & F) & G) & Smooth).
  destruct derivative as [d|] eqn:Slope; [|easy]; cbn [lhs rhs] in Fa, Fb.
  apply (established_ok e) in Order as [[Da Db] Order]; auto.
  apply (confirmed_ok _ e) in Ends as [_ Ends]; auto.
  unfold true_at in Order, Ends; cbn [lhs rhs order_of ordered value apply2] in *.
  rewrite (proj1 (agree_put e x a f Da)), (proj1 (agree_put e x b f Db)) in Ends.
  set (low := value e a) in *; set (high := value e b) in *.
  assert (Inside : forall v, low <= v <= high -> valid (update e x v) (between_ends x a b sc)).
  { intros v ?; destruct (agree_fresh e x v a Fa) as [Va ?], (agree_fresh e x v b Fb) as [Vb ?].
    repeat apply assume_ok; auto using unused_ok; unfold holds, sides_defined, true_at;
      cbn - [update]; rewrite update_same, ?Va, ?Vb; tauto. }
  set (g v := value (update e x (clamp low high v)) (elementary x f)).
  assert (Same : forall v, low <= v <= high -> g v = value (update e x v) f).
  { intros v ?; unfold g; replace (clamp low high v) with v by (clear - H; unclamp).
    eauto using elementary_ok, has_value_ok. }
  destruct (IVT_cor g low high) as (v & In & Zero); auto.
  - intro c; eapply (derivative_ok e x _ c _ _ (smooth_clamp low high c)); eauto.
    intro; eapply has_value_ok; [apply Inside; clear - Order; unclamp | exact G].
  - now rewrite !Same by lra.
  - exists v; apply assume_ok; auto; rewrite Same in Zero by auto.
    apply (has_value_ok _ _ _ _ (Inside v In)) in F; cbn in F, Zero.
    split; [split; cbn; tauto | unfold true_at; cbn; lra].
Qed.

Lemma meets_after_ok wanted roots : forall box e sc, valid e sc ->
  meets_after roots box sc wanted = true -> exists box e sc, valid e sc /\ wanted box sc = true.
Proof.
  induction roots as [|[x a b l r] rest IH]; cbn [meets_after]; intros box e sc V; eauto.
  intros [[v ?]%(has_root_ok _ e) ?]%andb_prop; eauto.
Qed.

Theorem by_example largest constants roots point table s : Forall proves constants ->
  example_fault largest constants roots point table s = None -> exists N e, @meets N e s.
Proof.
  unfold example_fault; intros C H; destruct (forallb _ constants) eqn:Closed in H; [|easy].
  destruct meets_after eqn:E in H; [|easy]; apply (meets_after_ok _ _ _ (fun _ => 0)) in E.
  - destruct E as (box & e & sc & V & [Point Meets]%andb_prop).
    exists (with_sequences M e table); eexists; apply (meets_specialised M e point table).
    eapply all_Forall, forallb_Forall; [exact Meets|]; intro; now apply met_ok.
  - apply assume_all_ok, Forall_flat_map; auto using opening_ok.
    rewrite Forall_forall in C |- *; rewrite forallb_forall in Closed; intros c In.
    apply all_Forall, (C c In); apply Closed in In; unfold meets; now destruct (premises c).
Qed.
End Points.
