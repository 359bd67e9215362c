(** * The example: a point that meets the hypotheses *)

Definition bounds := list (term * term * term).

(* At a point, or on a small box, interval arithmetic helps the sign tables. *)
Definition evaluated (box : bounds) sc r :=
  let at_ table bits := subset (meet (enclosed_signs bits table (gap r)) (signs_in sc (gap r)))
    (allowed (order_of r)) in
  evident sc r or_else
    (if (try_ table <- ranges sc box;; find (at_ table) [64; 512; 4096]%Z) then true else false).

Definition has_value box sc t := defined_within (evaluated box) (height t) sc t.
Definition confirmed box sc r :=
  has_value box sc (lhs r) && has_value box sc (rhs r) && evaluated box sc r.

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

Definition example_fault largest (constants : list statement) roots (point : list (term * term)) s :=
  let wanted box sc := forallb (fun entry => has_value box sc (snd entry)) point
    && forallb (fun h => confirmed box sc (both (substitute (given point)) h)) (premises s) in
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

Lemma has_value_ok box e sc t : valid e sc -> has_value box sc t = true -> defined e t.
Proof. intro; apply defined_within_ok; auto using evaluated_ok. Qed.

Lemma confirmed_ok box e sc r : valid e sc -> confirmed box sc r = true -> holds e r.
Proof.
  intros V [[L R]%andb_prop T]%andb_prop.
  assert (sides_defined e r) by (split; eauto using has_value_ok).
  split; [|eapply evaluated_ok]; eauto.
Qed.

Lemma elementary_ok e x t : defined e (elementary x t) -> value e (elementary x t) = value e t.
Proof.
  assert (Size : forall v, sqrt (power v 2) = Rabs v).
  { intro; rewrite power_IZR, <- sqrt_Rsqr_abs; f_equal; unfold Rsqr; simpl; ring. }
  induction t as [| | |op a IHa|op a IHa b IHb|]; cbn [elementary]; destruct (occurs x _); auto.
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

Theorem by_example largest constants roots point s : Forall proves constants ->
  example_fault largest constants roots point s = None -> exists e, meets e s.
Proof.
  unfold example_fault; intros C H; destruct (forallb _ constants) eqn:Closed in H; [|easy].
  destruct meets_after eqn:E in H; [|easy]; apply (meets_after_ok _ _ _ (fun _ => 0)) in E.
  - destruct E as (box & e & sc & V & [Point Meets]%andb_prop).
    exists (fun x => value e (given point x)); eapply all_Forall, forallb_Forall; [exact Meets|].
    cbv beta; intros r R%(confirmed_ok _ e); [revert R; apply holds_both | exact V].
    intro; eapply given_agrees, forallb_Forall; [exact Point | intro; now apply has_value_ok].
  - apply assume_all_ok, Forall_flat_map; auto using opening_ok.
    rewrite Forall_forall in C |- *; rewrite forallb_forall in Closed; intros c In.
    apply all_Forall, (C c In); apply Closed in In; unfold meets; now destruct (premises c).
Qed.
End Points.
