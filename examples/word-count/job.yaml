# Counts the words in texts/. Put your own files there.
#   labyard submit --file examples/word-count/job.yaml
#   labyard download ID counts        # the result is counts/reduce/counts.txt
name: word count
upload: .
memory: 128M
stages:
  - name: map
    command: ./map.sh
    array: 1-3
    outputs: [part.txt]
  - name: reduce
    command: ./reduce.sh
    outputs: [counts.txt]
