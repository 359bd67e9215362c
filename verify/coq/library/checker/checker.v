(** * Proofs, line by line *)

Require Import Reals Bool String List.
From JaoVerify Require Import numbers terms algebra scope rules.
Import ListNotations.
Open Scope R_scope.

Inductive proof :=
  | Done
  | Assume (label : string) (rest : proof)  (* takes up the next task, a supposition *)
  | Show (label : string) (rest : proof)  (* settles the next task by this fact *)
  | Define (label : string) (x : nat) (claim : relation) (rest : proof)
  | Blocks (label : string) (claim : relation) (how : rule) (first second rest : proof).

Definition Line label claim how := Blocks label claim how Done Done.
Definition block : list (proof -> proof) -> proof := fold_right (fun line rest => line rest) Done.

Definition task_mentions x t := match t with Suppose r | Prove r => mentions x r end.

(* The label of the first line that does not follow, if there is one. *)
Fixpoint fault (proved : book) sc (tasks : list task) (p : proof) : option string :=
  match p, tasks with
  | Done, [] => None
  | Assume label rest, Suppose r :: tasks => fault proved (assume label r sc) tasks rest
  | Show label rest, Prove r :: tasks =>
      if match fact sc label with
         | Some s => same_relation s r or_else absurd sc s
           or_else sides_shown sc r && implies sc s r
         | None => false
         end
      then fault proved sc tasks rest else Some (label ++ " (as a conclusion)")%string
  | Define label x claim rest, _ =>
      let t := rhs claim in
      if same_relation (Rel (Var x) Equal t) claim && shown_defined sc t
         && unused x sc && negb (occurs x t) && negb (existsb (task_mentions x) tasks)
      then let more := assume_all sc (if whole sc t then [is_whole (Var x)] else []) in
        fault proved (assume label claim more) tasks rest
      else Some label
  | Blocks label claim how first second rest, _ =>
      match (need defines_claim how or_else sides_shown sc claim;; apply_rule proved sc claim how) with
      | Some (a, b) =>
          match fault proved sc a first, fault proved sc b second with
          | None, None => fault proved (assume label claim sc) tasks rest
          | None, found | found, _ => found
          end
      | None => Some label
      end
  | _, _ => Some "(the end of a block)"%string
  end.

(* The fact with the empty label is 0 = 0. *)
Definition opening largest :=
  assume "" (Rel zero Equal zero) (Scope [] (Atoms largest (same_within 200 largest) []) []).
Definition step_fault largest proved s :=
  fault proved (opening largest) (map Suppose (premises s) ++ map Prove (claims s)).

Section Checker.
Context {M : model}.

Definition proves s := forall e, meets e s -> all (map (holds e) (claims s)).

Lemma achieved_fresh e x v tasks :
  existsb (task_mentions x) tasks = false -> achieved (update e x v) tasks -> achieved e tasks.
Proof.
  induction tasks as [|[r|r]]; simpl; auto; intros [F%(holds_fresh e x v) ?]%orb_false_elim; tauto.
Qed.

Lemma fault_ok proved p : book_ok proved ->
  forall sc tasks, fault proved sc tasks p = None -> always sc tasks.
Proof.
  intro B; induction p as
    [|label p IH|label p IH|label x claim p IH|label claim how p IHp q IHq r IHr];
    intros sc tasks H e V; cbn [fault] in H.
  - now destruct tasks.
  - destruct tasks as [|[]]; try easy; intro; eapply IH; eauto using assume_ok.
  - destruct tasks as [|[|r]]; try easy; destruct fact as [s|] eqn:F;
      [apply (fact_ok e) in F; auto | easy].
    match type of H with (if ?test then _ else _) = _ => destruct test eqn:E; [|easy] end.
    split; [|eapply IH; eauto].
    destruct same_relation eqn:Same; [now rewrite <- (same_relation_eq _ _ Same)|].
    destruct absurd eqn:A; [destruct (absurd_ok _ _ _ V F A)|].
    unpack; split; eauto using sides_shown_ok, implies_ok.
  - destruct (_ && _) eqn:E in H; [|easy]; set (t := rhs claim) in *; clearbody t.
    rewrite !andb_true_iff, !negb_true_iff in E;
      destruct E as ((((<-%same_relation_eq & D) & U) & F) & T).
    apply (shown_defined_ok e) in D; auto; destruct (agree_fresh e x (value e t) t F).
    apply (achieved_fresh e x (value e t)); auto; eapply IH; eauto; apply assume_ok.
    + apply assume_all_ok; auto using unused_ok; destruct whole eqn:W; constructor; auto; split;
        [easy|].
      unfold true_at; cbn - [update]; rewrite update_same; eapply whole_ok; eauto.
    + split; [split; simpl; tauto|]; unfold true_at; cbn - [update]; now rewrite update_same.
  - destruct (defines_claim how or_else sides_shown sc claim) eqn:D; [|easy].
    destruct apply_rule as [[a b]|] eqn:R; [|easy].
    destruct (fault _ _ a p) eqn:P; [easy|]; destruct (fault _ _ b q) eqn:Q; [easy|].
    eapply IHr, assume_ok; eauto; eapply apply_rule_ok; eauto.
    intro Own; rewrite Own in D; eauto using sides_shown_ok.
Qed.

Lemma opening_ok largest e : valid e (opening largest).
Proof.
  apply assume_ok; [split; [|split; [split; [apply same_within_ok|]|]] | ]; repeat constructor.
Qed.

Theorem by_certificate largest proved s p :
  book_ok proved -> step_fault largest proved s p = None -> proves s.
Proof.
  intros B F e Meets%all_Forall.
  pose proof (achieved_supposing _ _ _ (fault_ok _ _ B _ _ F e (opening_ok largest e)) Meets) as A.
  clear F; induction (claims s); simpl in *; tauto.
Qed.

Lemma proves_usable s : proves s -> usable s.
Proof.
  intros P e H%P; rewrite all_Forall in *; eapply Forall_impl; [|exact H]; now intros ? [].
Qed.
End Checker.
