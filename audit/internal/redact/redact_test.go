package redact

import "testing"

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"b --base-url https://me:pw@h.test:8000/v1?key=abc --n 5": "b --base-url https://h.test:8000/v1 --n 5",
		"https://me:p/w@h.test/v1#frag":                           "https://h.test/v1",
		"b --host me:pw@h.test --endpoint /v1/chat?code=abc":      "b --host h.test --endpoint /v1/chat",
		"b --api-key abc --n 5":                                   "b --api-key [redacted] --n 5",
		"b --api_key=1234 --hf-token 'a b'":                       "b --api_key [redacted] --hf-token [redacted]",
		"b --api-key \\\n  abc \\\n  --n 5":                       "b --api-key [redacted] \\\n  --n 5",
		`b -H "X-Thing: abc" -H 'Y: --z' -c 8`:                    "b -H [redacted] -H [redacted] -c 8",
		"b --header Authorization: Bearer abc X:y --n 5":          "b --header [redacted] --n 5",
		`curl -H'X: abc' -d '{"prompt": "a - b"}' | tee out`:      "curl -H [redacted] -d [redacted] | tee out",
		`b --prompt "say \"hi\" --now" --body=abc`:                "b --prompt [redacted] --body [redacted]",
		`b --prompt "cut off --here`:                              "b --prompt [redacted]",
		"curl -u me:pw":                                           "curl -u [redacted]",
		"OPENAI_API_KEY=abc HF_TOKEN='a b' MY_SECRET=x b":         "OPENAI_API_KEY=[redacted] HF_TOKEN=[redacted] MY_SECRET=[redacted] b",
		`b --backend-args '{"api_key": "abc", "n": 1}'`:           `b --backend-args '{"api_key": [redacted], "n": 1}'`,
		"sent with Bearer abc.def and sk-proj-abc123":             "sent with Bearer [redacted] and [redacted]",
	} {
		if got := Text(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestRedactKeepsTheLoad(t *testing.T) {
	for _, text := range []string{
		"vllm bench serve --num-prompts 100 --tokenizer org/model --max-tokens 128 --dataset-name random --request-rate 8",
		"k6 run -u 10 -d 30s script.js",
		"aiperf profile -u localhost:8000 --output-tokens-mean 128 --url http://h.test:8000/v1",
		"guidellm benchmark --data prompt_tokens=256,output_tokens=128 --rate 5",
		"vegeta attack -duration=15s -rate=80 -max-workers=10",
		"org/task-model:v1@sha256:abc",
	} {
		if got := Text(text); got != text {
			t.Errorf("%s\n got %s", text, got)
		}
	}
}
