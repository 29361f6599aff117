      - uses: openai/codex-action@e0fdf01220eb9a88167c4898839d273e3f2609d1 # v1.8
        with:
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          allow-bots: true # if the bot runs with your App's token, name the App in `allow-bot-users`
          prompt: ${{ env.PROMPT }}
          sandbox: workspace-write
