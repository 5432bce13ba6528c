// What a sound node's agent prints.

/** Four cores, after `t` seconds in which two were busy and one task used one of them. */
export const procReply = (t) => `devices /sys/block/sda/device /sys/class/net/eth0/device
/proc/uptime:${1000 + t}.00 3000.00
/proc/stat:cpu  ${150 * t} 0 ${50 * t} ${190 * t} ${10 * t} 0 0 0 ${99 * t} 0
/proc/stat:cpu0 1
/proc/stat:cpu1 1
/proc/stat:cpu2 1
/proc/stat:cpu3 1
/proc/stat:btime 1700000000
/proc/loadavg:2.00 1.50 0.25 3/400 999
/proc/meminfo:MemTotal:        8388608 kB
/proc/meminfo:MemFree:          102400 kB
/proc/meminfo:MemAvailable:    2097152 kB
/proc/meminfo:SwapTotal:       1048576 kB
/proc/meminfo:SwapFree:         786432 kB
/proc/diskstats:   8       0 sda 5 0 ${2 * t} 0 5 0 ${4 * t} 0 0 ${250 * t} 0
/proc/diskstats:   8       1 sda1 5 0 ${2 * t} 0 5 0 ${4 * t} 0 0 0 0
/proc/net/dev: face |bytes    packets errs drop fifo frame compressed multicast|bytes
/proc/net/dev:    lo: ${9999 * t} 0 0 0 0 0 0 0 ${9999 * t} 0
/proc/net/dev:  eth0:${300 * t} 0 0 0 0 0 0 0 ${700 * t} 0
/proc/net/dev:   br0: ${300 * t} 0 0 0 0 0 0 0 ${700 * t} 0
/proc/pressure/cpu:some avg10=12.50 avg60=1.00 avg300=0.00 total=1
marked 111:7 111:8 111:9
/proc/7/stat:7 (a) R 1 2 (b) S 1 7 7 0 -1 0 0 0 0 0 ${30 * t} ${10 * t} ${15 * t} ${5 * t} 20 0 1 0 5
/proc/7/status:VmRSS:\t  102400 kB
/proc/7/io:read_bytes: ${100 * t}
/proc/7/io:write_bytes: ${200 * t}
/proc/8/stat:8 (python) R 7 7 7 0 -1 0 0 0 0 0 ${40 * t} 0 0 0 20 0 1 0 5
/proc/8/status:VmRSS:\t  904800 kB
/proc/8/status:RssAnon:\t  8192 kB
/proc/8/status:RssShmem:\t  2048 kB
`

export const ABILITIES_REPLY = `tool ionice
tool taskset
/proc/self/status:Cpus_allowed_list:\t0-2,8
/sys/block/sda/queue/rotational:0
/sys/block/sda/queue/scheduler:[none] mq-deadline
/sys/block/loop0/queue/scheduler:[bfq]
/sys/class/net/eth0/speed:10000
/sys/class/net/eth1/speed:-1
/sys/class/net/docker0/speed:10000
devices /sys/block/sda/device /sys/class/net/eth0/device /sys/class/net/eth1/device
account 1000 lab
/proc/self/cgroup:0::/user.slice/user-1000.slice/session-4.scope
logind:KillUserProcesses=no
logind:KillExcludeUsers=root
logind:RemoveIPC=yes
logind:UserStopDelayUSec=1min 30s`
