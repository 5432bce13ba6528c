# Looks for the x that gives trial.sh its lowest loss, narrowing the range in each round.
#   labyard submit --file examples/adaptive-search/job.yaml
#   labyard download ID search --task driver        # the result is search/driver/best.txt
name: adaptive search
upload: .
command: ./search.sh
driver: true
cpus: 0.1
memory: 64M
# A driver that starts again repeats its requests, and gets the tasks that it had.
restartable: true
retries: 2
outputs: [best.txt]
