<?xml version="1.0"?>
<trace-query-result><node>
<row><sample-time id="1">1000000</sample-time><weight id="2">1000000</weight><backtrace id="3"><frame id="4" name="sum&lt;int&gt;"/><frame id="5" name="main"><binary id="6" name="app"/></frame></backtrace></row>
<row><sample-time id="7">2000000</sample-time><weight ref="2"/><backtrace ref="3"/></row>
<row><sample-time id="8">3000000</sample-time><weight ref="2"/><sentinel/></row>
<row><sample-time id="9">4000000</sample-time><weight id="10">500000</weight><backtrace id="11"><frame id="12" name="app::run::_$u7b$$u7b$closure$u7d$$u7d$::h0123456789abcdef"/><frame ref="5"/></backtrace></row>
</node></trace-query-result>
