playbook: 1
title: Repository health report
inputs:
  - name: folder
    description: The repository's folder
    default: .
  - name: months
    description: How many months to look back
    default: 12
requires:
  programs: [git]
surfaces: [desktop, headless] # with nobody there, the optional steps are skipped
on_failure: abort
editable: [title, description, inputs, on_failure]
steps:
  - tool: git_report
    with: { section: overview, folder: $folder, months: $months }
  - tool: git_report
    id: activity
    with: { section: activity, folder: $folder, months: $months }
  - tool: show_chart
    with:
      type: bar
      title: Commits by month
      rows: ${steps.activity.output}
  - tool: git_report
    with: { section: hot-files, folder: $folder, months: $months }
  - do: Name the three things in this report that most deserve attention, each with the figure that shows it.
    optional: true
  - confirm: Each of those has someone to look after it, or can wait.
    optional: true
success:
  - matches: "^Commits in the last [0-9]+ months: [1-9]"
  - matches: "^Uncommitted files: 0$"
tools:
  - name: git_report
    description: Read one section of a health report from a git repository. It changes nothing.
    input:
      type: object
      properties:
        section: { type: string, enum: [overview, activity, hot-files] }
        folder: { type: string, description: The repository's folder }
        months: { type: integer, minimum: 1, maximum: 120 }
      required: [section]
    # Git runs the script, with the shell that it has on every system, Windows included.
    run: [git, -c, "alias.run-script=!sh", run-script, scripts/git-report.sh]
