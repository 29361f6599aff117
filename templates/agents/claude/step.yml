      - uses: anthropics/claude-code-action@24dcd50c0568f0fc9e9211213a4fd2d9eb15c4e0 # v1.0.200
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          github_token: ${{ github.token }} # so that Anthropic's GitHub App isn't needed
          allowed_bots: github-actions # add your App's name if the bot runs with its token
          prompt: ${{ env.PROMPT }}
          claude_args: --permission-mode acceptEdits --allowedTools Bash
