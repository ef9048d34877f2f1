playbook: 1
inputs:
  - name: who
    description: Whom to greet
    default: world
steps:
  - tool: "{tool}"
    with:
      who: $who
success:
  - contains: Hello
tools:
  - name: "{tool}"
    description: Greet someone by name.
    input:
      type: object
      properties:
        who:
          type: string
          description: Whom to greet
    run: [{runner}"scripts/{tool}.{ending}"]
