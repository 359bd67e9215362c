(** * What is known at one place in a proof, and what is evident from it *)

Record scope := Scope {
  facts : list (string * relation);
  known : atoms;
  gaps : list (form * signs) }.

Definition assume label r sc :=
  let more := learn (gap r) (known sc) in
  Scope ((label, r) :: facts sc) more
    ((normal more false (gap r), allowed (order_of r)) :: gaps sc).

Definition lookup {A} (label : string) (table : list (string * A)) :=
  option_map snd (find (fun entry => String.eqb (fst entry) label) table).
Definition fact sc label := lookup label (facts sc).
Definition unused x sc := forallb (fun entry => negb (mentions x (snd entry))) (facts sc).
Definition form_of sc t := normal (learn t (known sc)) false t.

Definition identical sc a b := match top (form_of sc (minus a b)) with [] => true | _ => false end.

Definition is_unit (entry : monomial * Q) := match fst entry with [] => true | _ => false end.
Definition leading f := hd_error (filter (fun entry => negb (is_unit entry)) (top f) ++ top f).
Definition offset f :=
  match bottom f, find is_unit (top f) with [], Some (_, c) => c | _, _ => 0%Q end.

(* The only k and c for which f can be k*g + c. *)
Definition multiple f g : option (Q * Q) :=
  try_ a <- leading f;; try_ b <- leading g;;
  match mono_compare (fst a) (fst b), (length (bottom f) ?= length (bottom g))%nat with
  | Eq, Eq => let k := Qred (snd a / snd b) in Some (k, offset f - k * offset g)%Q
  | _, _ => None
  end.

Fixpoint matched f (table : list (form * signs)) :=
  match table with
  | [] => any
  | (g, s) :: rest =>
      match multiple f g with
      | Some (k, c) =>
          if form_same f (form_add (form_mul (constant k) g) (constant c))
          then meet (plus (times (sign_of k) s) (sign_of c)) (matched f rest) else matched f rest
      | None => matched f rest
      end
  end.

Section Infer.
Variables (atoms_met : atoms) (table : list (form * signs)).

Definition narrow f (parts : unit -> signs) :=
  match as_constant f with
  | Some q => sign_of q
  | None => let s := matched f table in if settled s then s else meet s (parts tt)
  end.

Fixpoint infer t : signs :=
  let logarithm a := narrow (tidy (form_add (normal atoms_met false a) (constant (-1))))
    (fun _ => plus (infer a) (sign_of (-1))) in
  let parts (_ : unit) :=
    match t with
    | Bin (Add | Run) a b => plus (infer a) (infer b)
    | Un Neg a => opposite (infer a)
    | Bin Mul a b => times (infer a) (infer b)
    | Bin Div a b => times (infer a) (meet (infer b) (allowed Unequal))
    | Bin Pow a b =>
        let base := infer a in
        match fixed_integer b with
        | Some z => raised base z
        | None =>
            if subset base (allowed AtLeast)
            then if subset (infer b) (allowed Greater) then base else or_positive base else any
        end
    | Un Sqrt a => meet (infer a) (allowed AtLeast)
    | Un Abs a => magnitude (infer a)
    | Un (Log | Log2) a => logarithm a
    | Un Exp _ | Pi => allowed Greater
    | _ => any
    end in
  if match t with Bin Run _ _ => true | _ => false end then parts tt
  else narrow (normal atoms_met false t) parts.
End Infer.

Definition signs_in sc t := infer (learn t (known sc)) (gaps sc) t.
Definition evident sc r := subset (signs_in sc (gap r)) (allowed (order_of r)).

Definition states r (entry : string * relation) :=
  match snd entry with
  | Rel a Equal b => alike a (lhs r) && alike b (rhs r)
  | _ => false
  end.

Fixpoint whole sc t : bool :=
  match t with
  | Num q => if as_integer q then true else false
  | Var _ | Bin (Symbol false _) _ _ => existsb (states (is_whole t)) (facts sc)
  | Un (Floor | Ceil) _ | Bin (Symbol true _) _ _ => true
  | Un (Neg | Abs) a => whole sc a
  | Bin (Add | Run | Mul | Min | Max) a b => whole sc a && whole sc b
  | Bin Pow a b => match fixed_integer b with Some z => (0 <=? z)%Z && whole sc a | None =>
    false end
  | _ => false
  end.

(* What follows from the mere fact that a term is defined. *)
Fixpoint needs t : list relation :=
  match t with
  | Un op a =>
      match op with Sqrt => [Rel a AtLeast zero] | Log | Log2 => [Rel a Greater zero] | _ => [] end
      ++ needs a
  | Bin op a b =>
      match op with
      | Div => [Rel b Unequal zero]
      | Kl => [Rel a AtLeast zero; Rel a AtMost one; Rel b AtLeast zero; Rel b AtMost one]
      | Pow =>
          match fixed b with
          | Some q =>
              match as_integer q with
              | None => [Rel a (if Qle_bool 0 q then AtLeast else Greater) zero]
              | Some (Zneg _) => [Rel a Unequal zero]
              | _ => []
              end
          | None => []
          end
      | _ => []
      end ++ needs a ++ needs b
  | Big op _ n _ => Rel n (limit_order op) zero :: needs n
  | _ => []
  end.

Fixpoint beyond t : nat :=
  match t with
  | Var x => S x
  | Un _ a => beyond a
  | Bin _ a b | Big _ _ a b => Nat.max (beyond a) (beyond b)
  | _ => O
  end.

Definition in_range x limit := [is_whole (Var x); Rel zero AtMost (Var x); Rel (Var x) Less limit].
Definition assume_all := fold_right (assume "#").

Section Defined.
Variable shown : scope -> relation -> bool.

Definition may_apply1 sc op a :=
  match op with
  | Sqrt => shown sc (Rel a AtLeast zero)
  | Log | Log2 => shown sc (Rel a Greater zero)
  | _ => true
  end.

Definition may_apply2 sc op a b :=
  let is x op y := shown sc (Rel x op y) in
  match op with
  | Div => is b Unequal zero
  | Pow =>
      if (if fixed_integer b then true else whole sc b)
      then is b AtLeast zero or_else is a Unequal zero
      else is a Greater zero
        or_else (is a AtLeast zero or_else is b Equal (Un Floor b))
          && (is b AtLeast zero or_else is a Unequal zero)
  | Kl =>
      is a AtLeast zero && is a AtMost one && is b AtLeast zero && is b AtMost one
      && (is b Greater zero or_else is a Equal zero) && (is b Less one or_else is a Equal one)
  | _ => true
  end.

(* [depth] bounds the nesting of sums. *)
Fixpoint defined_within (depth : nat) sc : term -> bool :=
  match depth with
  | O => fun _ => false
  | S depth => fix check t :=
      match t with
      | Un op a => check a && may_apply1 sc op a
      | Bin op a b => check a && check b && may_apply2 sc op a b
      | Big op _ n b =>
          let x := list_max (beyond t :: map (fun entry => beyond (gap (snd entry))) (facts sc)) in
          check n && whole sc n && shown sc (Rel n (limit_order op) zero)
          && unused x sc && negb (occurs x t)
          && defined_within depth (assume_all sc (in_range x n)) (body_at (Var x) b)
      | _ => true
      end
  end.
End Defined.

Definition shown_defined sc t := defined_within evident (height t) sc t.
Definition sides_shown sc r := shown_defined sc (lhs r) && shown_defined sc (rhs r).
Definition established sc r := sides_shown sc r && evident sc r.

(* [wanted] is [given] rearranged, and perhaps weakened. *)
Definition implies sc given wanted :=
  let from s t := if subset s (allowed (order_of wanted)) then identical sc t (gap wanted)
    else false in
  let s := allowed (order_of given) in
  from s (gap given) or_else from (opposite s) (Un Neg (gap given)).

Definition absurd sc r :=
  match as_constant (form_of sc (gap r)) with
  | Some q => subset (meet (sign_of q) (allowed (order_of r))) (Signs false false false)
  | None => false
  end.

Section Scopes.
Context {M : model}.

Definition gaps_ok e := Forall (fun '(f, s) => exists v, form_is e f v /\ has s v).
Definition facts_hold e sc := Forall (fun entry => holds e (snd entry)) (facts sc).
Definition valid e sc :=
  facts_hold e sc /\ forall e', facts_hold e' sc -> atoms_ok e' (known sc) /\ gaps_ok e' (gaps sc).

Lemma assume_ok e label r sc : valid e sc -> holds e r -> valid e (assume label r sc).
Proof.
  intros [F C] H; split; [now constructor|].
  intros e' [[D%gap_defined T%has_gap] [K G]%C]%Forall_cons_iff; simpl in *.
  split; [|constructor]; eauto 6 using learn_ok, normal_ok.
Qed.

Lemma assume_all_ok e sc rs : valid e sc -> Forall (holds e) rs -> valid e (assume_all sc rs).
Proof. intro; induction 1; [|apply assume_ok]; auto. Qed.

Lemma lookup_ok {A} (P : A -> Prop) label table x :
  Forall (fun entry => P (snd entry)) table -> lookup label table = Some x -> P x.
Proof.
  unfold lookup, option_map; rewrite Forall_forall; intros H ?; branches; eapply H, find_some;
    eauto.
Qed.

Lemma fact_ok e sc label r : valid e sc -> fact sc label = Some r -> holds e r.
Proof. intros []; now apply lookup_ok. Qed.

Lemma unused_ok e sc x v : valid e sc -> unused x sc = true -> valid (update e x v) sc.
Proof.
  intros [F C] U; split; auto; unfold facts_hold, unused in *.
  rewrite Forall_forall, forallb_forall in *; intros; apply holds_fresh; auto.
  now apply negb_true_iff, U.
Qed.

Lemma form_of_ok e sc t : valid e sc -> defined e t -> form_is e (form_of sc t) (value e t).
Proof. intros [F C] D; destruct (C e F); apply normal_ok; auto using learn_ok. Qed.

Lemma identical_ok e sc a b :
  valid e sc -> defined e a -> defined e b -> identical sc a b = true -> value e a = value e b.
Proof.
  unfold identical; intros; branches; apply Rminus_diag_uniq.
  eapply top_empty; [apply (form_of_ok e sc (minus a b)); simpl|]; auto.
Qed.

Lemma narrow_ok e table f v parts :
  gaps_ok e table -> form_is e f v -> has (parts tt) v -> has (narrow table f parts) v.
Proof.
  intros G F P; unfold narrow; destruct as_constant eqn:E.
  { rewrite (as_constant_ok _ _ _ _ F E); apply has_sign_of. }
  enough (has (matched f table) v) by (destruct settled; auto using has_meet).
  induction G as [|[g s] ? (u & ? & ?)]; cbn [matched]; [apply has_any|].
  destruct multiple as [[k c]|]; auto; destruct form_same eqn:Same; auto; apply has_meet; auto.
  eapply form_same_ok in Same; eauto using form_add_ok, form_mul_ok, constant_ok; subst.
  auto using has_plus, has_times, has_sign_of.
Qed.

Lemma infer_ok e met table t :
  atoms_ok e met -> gaps_ok e table -> defined e t -> has (infer met table t) (value e t).
Proof.
  intros K G;
    assert (L : forall a, defined e a -> value e a > 0 -> has (infer met table a) (value e a) ->
    has (narrow table (tidy (form_add (normal met false a) (constant (-1))))
      (fun _ => plus (infer met table a) (sign_of (-1)))) (ln (value e a))).
  { intros; apply has_ln; auto; replace (_ - 1) with (value e a + Q2R (-1)) by (to_real; lra).
    eapply narrow_ok; eauto using tidy_ok, form_add_ok, normal_ok, constant_ok, has_plus,
      has_sign_of. }
  induction t as [| | |[]|[]|]; intro D; cbn [infer];
    try (eapply narrow_ok; [eassumption | now apply normal_ok|]);
    cbn [defined domain1 domain2 value apply1 apply2] in *; unpack;
    auto using has_any, has_opposite, has_sqrt, has_log2, has_magnitude, has_plus, has_times.
  - apply has_positive, PI_RGT_0.
  - apply has_positive, exp_pos.
  - apply has_times, has_inverse, has_meet; auto using has_nonzero.
  - destruct fixed_integer eqn:E;
      [rewrite (fixed_integer_ok e _ _ E), power_IZR; auto using has_raised|].
    destruct subset eqn:?; [|apply has_any].
    destruct (subset _ (allowed Greater)) eqn:?; eauto using has_power, has_positive_power.
Qed.

Lemma signs_ok e sc t : valid e sc -> defined e t -> has (signs_in sc t) (value e t).
Proof. intros [F C] D; destruct (C e F); apply infer_ok; auto using learn_ok. Qed.

Definition sound (shown : scope -> relation -> bool) :=
  forall e sc r, valid e sc -> shown sc r = true -> sides_defined e r -> true_at e r.

Lemma evident_ok : sound evident.
Proof. intros e sc r ? ? ?; eapply has_gap, has_subset; eauto using signs_ok, gap_defined. Qed.

Lemma whole_ok e sc t : valid e sc -> whole sc t = true -> integer (value e t).
Proof.
  intros [F _];
    assert (D : forall t, existsb (states (is_whole t)) (facts sc) = true -> integer (value e t)).
  { intros s ([? r] & I & E)%existsb_exists; eapply Forall_forall in I; [|exact F].
    unfold states in E; simpl in *; branches; apply alike_eq in H, H0; subst; apply I. }
  induction t as [| | |[]|[| | | | | | | |[]]|]; cbn [whole]; auto; intro; branches;
    cbn [value apply1 apply2]; unfold ceil, floor, Rabs, Rmin, Rmax;
    try (apply integer_is in IHt as [? ->]; [|assumption]);
    try (apply integer_is in IHt1 as [? ->]; [|assumption]);
    try (apply integer_is in IHt2 as [? ->]; [|assumption]);
    try destruct Rcase_abs; try destruct Rle_dec;
    rewrite <- ?opp_IZR, <- ?plus_IZR, <- ?mult_IZR; auto using integer_IZR, symbol_integer.
  - to_real; erewrite as_integer_some; eauto using integer_IZR.
  - erewrite fixed_integer_ok, power_IZR by eauto.
    rewrite <- (Z2Nat.id z), <- pow_powerRZ, pow_IZR by lia; apply integer_IZR.
Qed.

Lemma needs_ok e t : defined e t -> Forall (holds e) (needs t).
Proof.
  induction t as [| | |op|op|]; simpl; intro; unpack; rewrite ?Forall_app; conjuncts; auto.
  - destruct op; auto; now apply Forall_cons.
  - destruct op; simpl in *; unfold kl_defined in *; auto.
    + now repeat apply Forall_cons.
    + destruct fixed eqn:E; simpl; auto; rewrite (fixed_ok e _ _ E) in *;
        pose proof (as_integer_ok q) as Z.
      destruct as_integer as [[]|]; auto; apply Forall_cons; auto; split; try easy.
      * cbn; rewrite Z in *; eapply power_defined_negative; eauto; lia.
      * destruct H1 as [[|] ?]; [|easy]; destruct (Qle_real 0 q); to_real; cbn; lra.
    + repeat apply Forall_cons; auto; split; try easy; cbn; lra.
  - now apply Forall_cons; auto.
Qed.

Lemma in_range_ok e x j n :
  occurs x n = false -> defined e n -> integer j -> 0 <= j -> j < value e n ->
  Forall (holds (update e x j)) (in_range x n).
Proof.
  intros [V D]%(agree_fresh e x j); intros; repeat apply Forall_cons; auto;
    unfold holds, sides_defined, true_at; cbn - [update]; rewrite update_same, ?V; tauto.
Qed.

Lemma defined_within_ok shown depth : sound shown ->
  forall e sc, valid e sc -> forall t, defined_within shown depth sc t = true -> defined e t.
Proof.
  intro Sound; induction depth as [|depth IH]; [easy|]; intros e sc V.
  assert (Is : forall a op b, shown sc (Rel a op b) = true -> defined e a -> defined e b ->
    ordered op (value e a) (value e b)) by (intros a op b E ? ?; now apply (Sound e _ _ V E)).
  induction t as [| | |op a IHa|op a IHa b IHb|op i n IHn b _]; try easy;
    cbn [defined_within defined] in *; intro; unpack.
  - split; auto; destruct op; try exact I; apply Is in H0; simpl; auto.
  - specialize (IHa H); specialize (IHb H1); conjuncts; auto; clear H H1.
    assert (if fixed_integer b then integer (value e b)
      else whole sc b = true -> integer (value e b)).
    { destruct fixed_integer eqn:E; [erewrite fixed_integer_ok|]; eauto using integer_IZR,
        whole_ok. }
    destruct op; try exact I; simpl in *; unfold power_defined, kl_defined, orb in *;
      try destruct fixed_integer; branches;
      repeat match goal with E : shown _ _ = true |- _ => apply Is in E; [cbn in E | easy ..] end;
      conjuncts; tauto || lra || (left; lra) || (right; lra).
  - set (x := list_max _) in *; specialize (IHn H); conjuncts; eauto using whole_ok.
    + now apply (Is n _ zero).
    + apply negb_true_iff, orb_false_elim in H1 as []; intros; apply (agree_fresh_body e x); auto.
      eapply IH; [|eassumption]; auto using assume_all_ok, unused_ok, in_range_ok.
Qed.

Lemma shown_defined_ok e sc t : valid e sc -> shown_defined sc t = true -> defined e t.
Proof. intro; apply defined_within_ok; auto using evident_ok. Qed.

Lemma sides_shown_ok e sc r : valid e sc -> sides_shown sc r = true -> sides_defined e r.
Proof. intros ? []%andb_prop; split; eauto using shown_defined_ok. Qed.

Lemma established_ok e sc r : valid e sc -> established sc r = true -> holds e r.
Proof. intros ? []%andb_prop; split; [|eapply evident_ok]; eauto using sides_shown_ok. Qed.

Lemma implies_ok e sc r s :
  valid e sc -> holds e r -> sides_defined e s -> implies sc r s = true -> true_at e s.
Proof.
  intros V [D%gap_defined T%has_gap] E%gap_defined H; apply has_gap; unfold implies in H; branches;
    match goal with Same : identical _ _ _ = true |- _ =>
      apply (identical_ok e) in Same; [rewrite <- Same | easy ..] end;
    (eapply has_subset; [eassumption|]); simpl value; auto using has_opposite.
Qed.

Lemma absurd_ok e sc r : valid e sc -> holds e r -> absurd sc r = true -> False.
Proof.
  intros V [D%gap_defined T%has_gap] H; unfold absurd in H; branches.
  erewrite (as_constant_ok e _ (value e _)) in T by eauto using form_of_ok.
  now destruct (has_subset _ _ _ H (has_meet _ _ _ (has_sign_of q) T)) as [[]|[[]|[]]].
Qed.
End Scopes.
