name: Stand-in for anthropics/claude-code-action
description: Refuses a bot's run as the real one does, and otherwise adds words to text.list and keeps its prompt.
inputs:
  anthropic_api_key:
    description: Must be given.
  allowed_bots:
    description: Must be github-actions.
  prompt:
    description: The task.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        KEY: ${{ inputs.anthropic_api_key }}
        BOTS: ${{ inputs.allowed_bots }}
        PROMPT: ${{ inputs.prompt }}
      run: |
        [ -n "$KEY" ] && [ "$BOTS" = github-actions ] || exit 1
        echo "two three four five" >>text.list
        printf '%s' "$PROMPT" >prompt.txt
